"""`paramlens count`"""

import sys
from argparse import ArgumentParser, Namespace

from ...render.arguments import add_json, add_source, model_from, print_json
from ...render.text import Screen
from . import report
from .result import Count


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)
    parser.add_argument("--tensors", action="store_true", help="list every tensor too")


def run(args: Namespace) -> None:
    model = model_from(args)
    if args.json:
        print_json(Count(model).as_dict())
    else:
        print(report.breakdown(model, Screen.of(sys.stdout), tensors=args.tensors))

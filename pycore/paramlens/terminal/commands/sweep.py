"""`paramlens sweep`"""

import sys
from argparse import ArgumentParser, Namespace

from ...analyses.sweep import sweep
from ...analyses.vocab_line import VocabLine
from .. import report
from ..arguments import add_json, add_source, model_from, print_json
from ..drawing import Screen


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)
    parser.add_argument("key", metavar="KEY", help="the setting to vary, such as vocab")
    parser.add_argument("--from", dest="start", metavar="N", help="the lowest value")
    parser.add_argument("--to", dest="end", metavar="N", help="the highest value")


def run(args: Namespace) -> None:
    model = model_from(args)
    points = sweep(model, args.key, args.start, args.end)
    half = VocabLine(model).tables_pass_half() if args.key == "vocab" else None
    if args.json:
        rows = [{"value": value, "total": at.total, "roles": at.roles} for value, at in points]
        print_json({"key": args.key, "points": rows, "tables_pass_half": half})
    else:
        print(report.sweep(model, args.key, points, half, Screen.of(sys.stdout)))

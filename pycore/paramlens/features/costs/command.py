"""`paramlens costs`"""

import sys
from argparse import ArgumentParser, Namespace

from ...render.arguments import add_json, add_source, model_from, print_json
from ...render.text import Screen
from . import report as costs_report
from .estimate import USUAL_CONTEXT, Costs, read_usage
from .memory import PRECISIONS, USUAL_PRECISION


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    options = {
        "context": ("N", f"tokens in a sequence (default: the model's, up to {USUAL_CONTEXT})"),
        "batch": ("N", "sequences at once (default: 1)"),
        "precision": ("NAME", f"of weights: {', '.join(PRECISIONS)} (default: {USUAL_PRECISION})"),
        "cache-precision": ("NAME", "of the cache (default: the weights', but at least 16 bits)"),
    }
    for name, (metavar, purpose) in options.items():
        parser.add_argument(f"--{name}", default="", metavar=metavar, help=purpose)
    add_json(parser)


def run(args: Namespace) -> None:
    model = model_from(args)
    usage = read_usage(model, args.context, args.batch, args.precision, args.cache_precision)
    costs = Costs(model, usage)
    if args.json:
        print_json(costs_report.as_dict(costs))
    else:
        print(costs_report.as_text(costs, Screen.of(sys.stdout)))

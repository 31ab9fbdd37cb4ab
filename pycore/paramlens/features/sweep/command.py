"""`paramlens sweep`"""

import sys
from argparse import ArgumentParser, Namespace

from ...model.editing import setting_of
from ...model.settings import Number
from ...render.arguments import add_json, add_source, model_from, print_json
from ...render.text import Screen
from .crossings import crossings
from .report import findings, table
from .sweep import Point, VocabLine, curve_of, sweep


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)
    parser.add_argument("key", metavar="KEY", help="the setting to vary, such as vocab")
    parser.add_argument("--from", dest="start", metavar="N", help="the lowest value")
    parser.add_argument("--to", dest="end", metavar="N", help="the highest value")
    parser.add_argument(
        "--as",
        dest="mode",
        choices=("shares", "counts"),
        default="shares",
        help="show each part's share (the default) or its count",
    )


def run(args: Namespace) -> None:
    model = model_from(args)
    setting = setting_of(model, args.key)
    curve = curve_of(model, setting, args.start, args.end) if isinstance(setting, Number) else None
    if curve:
        points, found = [Point(*point) for point in curve.points()], crossings(curve)
    else:
        points, found = sweep(model, args.key, args.start, args.end), []
    if not args.json:
        screen = Screen.of(sys.stdout)
        print(table(model, args.key, points, screen, counts=args.mode == "counts"))
        print(findings(curve, points, found, screen), end="")
        return
    print_json(
        {
            "key": args.key,
            "points": [
                {"value": value, "total": at.total, "active": at.active, "roles": at.roles}
                for value, at in points
            ],
            "tables_pass_half": VocabLine(model).tables_pass_half()
            if args.key == "vocab"
            else None,
            "crossings": [
                {"value": value, "ahead": ahead, "behind": behind, "total": at.total}
                for value, ahead, behind, at in found
            ],
        }
    )

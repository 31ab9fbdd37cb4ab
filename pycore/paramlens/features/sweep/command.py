"""`paramlens sweep`"""

from argparse import ArgumentParser, Namespace

from ...model.editing import setting_of
from ...model.model import Model
from ...model.settings import Number
from ...render.arguments import add_json, add_source, model_from, print_report
from ...render.options import Options
from ...render.report import Report
from ...render.svg import Drawing, Theme
from ...render.text import Screen
from ...sources.locate import Source
from ..count.result import model_of
from .crossings import crossings
from .report import findings, table
from .sweep import Point, VocabLine, curve_of
from .sweep import sweep as points_of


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
    print_report(_report(model_from(args), args.key, args.start, args.end, args.mode), args)


def sweep(
    source: Source, key: str, *, start: object = None, end: object = None, **settings: object
) -> Report:
    """The split as the setting `key` varies, from `start` to `end` if they are given."""
    low, high = (None if limit is None else str(limit) for limit in (start, end))
    return _report(model_of(source, **settings), key, low, high, "shares")


def _report(model: Model, key: str, start: str | None, end: str | None, mode: str) -> Report:
    setting = setting_of(model, key)
    curve = curve_of(model, setting, start, end) if isinstance(setting, Number) else None
    if curve:
        points, found = [Point(*point) for point in curve.points()], crossings(curve)
    else:
        points, found = points_of(model, key, start, end), []

    def text(screen: Screen) -> str:
        rows = table(model, key, points, screen, counts=mode == "counts")
        return f"{rows}\n{findings(curve, points, found, screen)}".removesuffix("\n")

    def drawing(theme: Theme) -> Drawing:
        from .panel import drawing

        return drawing(model, Options("sweep", {"key": key}), theme)

    fields = {
        "key": key,
        "points": [
            {"value": value, "total": at.total, "active": at.active, "roles": at.roles}
            for value, at in points
        ],
        "tables_pass_half": VocabLine(model).tables_pass_half() if key == "vocab" else None,
        "crossings": [
            {"value": value, "ahead": ahead, "behind": behind, "total": at.total}
            for value, ahead, behind, at in found
        ],
    }
    # The chart covers a number's usual range.
    return Report(fields, text, drawing if curve and start is end is None else None)

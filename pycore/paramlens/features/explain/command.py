"""`paramlens explain`"""

import textwrap
from argparse import ArgumentParser, Namespace

from ...model.model import Model
from ...numerals import exact
from ...render.arguments import add_json, add_source, model_from, print_report
from ...render.report import Report
from ...render.text import Screen, columns
from ...render.words import as_text
from ...sources.locate import Source
from ..count.result import model_of
from . import words
from .matching import Verdict
from .matching import explain as verdict_on
from .others import others_that_fit
from .working import Explanation


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)
    parser.add_argument(
        "number", metavar="NUMBER", nargs="+", help="such as 137M, 163,009,536 or 3.6 billion"
    )


def run(args: Namespace) -> None:
    print_report(_report(model_from(args), " ".join(args.number)), args)


def explain(source: Source, number: object, **settings: object) -> Report:
    """Which way of counting gives `number`, such as 163_009_536 or "137M"."""
    return _report(model_of(source, **settings), str(number))


def _report(model: Model, number: str) -> Report:
    verdict = verdict_on(model, number)
    fields = {
        "number": verdict.claim.value,
        "precision": verdict.claim.unit,
        "total": model.inventory.total,
        "certainty": model.inventory.certainty,
        "matches": [_as_dict(way) for way in verdict.matches],
        "nearest": _as_dict(verdict.nearest) if verdict.nearest else None,
    }
    return Report(fields, lambda screen: _text(model, verdict, screen))


def _as_dict(way: Explanation) -> dict[str, object]:
    return {
        "convention": way.key,
        "value": way.value,
        "title": way.title,
        "used_by": way.used_by,
        "inference": way.inference or None,
        "steps": [step._asdict() for step in way.steps],
    }


def _text(model: Model, verdict: Verdict, screen: Screen) -> str:
    headline, detail = map(as_text, words.finding(model, verdict))
    lines = [screen.bold(textwrap.fill(headline, screen.width))]
    lines += textwrap.wrap(detail, screen.width)
    if others := [f"{other.name} ({count})" for other, count in others_that_fit(model, verdict)]:
        lines += textwrap.wrap(f"It does fit {', '.join(others)}.", screen.width)
    for index, way in enumerate(verdict.shown):
        if index == 1:
            lines += ["", screen.bold("These fit too:")]
        lines += _arithmetic(way, screen)
    return "\n".join(lines)


def _arithmetic(way: Explanation, screen: Screen) -> list[str]:
    rows = [[f"  {amount}", label, screen.dim(sum_)] for label, sum_, amount in words.column(way)]
    rows.append([screen.bold(f"  = {exact(way.value)}"), screen.bold(way.title), ""])
    credit = textwrap.wrap(words.credit(way), screen.width - 2)
    return ["", *columns(rows, "><<"), *(f"  {screen.dim(line)}" for line in credit)]

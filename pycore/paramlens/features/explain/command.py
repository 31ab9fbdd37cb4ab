"""`paramlens explain`"""

import sys
import textwrap
from argparse import ArgumentParser, Namespace

from ...model.model import Model
from ...numerals import exact
from ...render.arguments import add_json, add_source, model_from, print_json
from ...render.text import Screen, columns
from ...render.words import as_text
from . import words
from .matching import Verdict, explain
from .working import Explanation


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)
    parser.add_argument(
        "number", metavar="NUMBER", nargs="+", help="such as 137M, 163,009,536 or 3.6 billion"
    )


def run(args: Namespace) -> None:
    model = model_from(args)
    verdict = explain(model, " ".join(args.number))
    if not args.json:
        print(_report(model, verdict, Screen.of(sys.stdout)))
        return
    print_json(
        {
            "number": verdict.claim.value,
            "precision": verdict.claim.unit,
            "total": model.inventory.total,
            "certainty": model.inventory.certainty,
            "matches": [_as_dict(way) for way in verdict.matches],
            "nearest": _as_dict(verdict.nearest) if verdict.nearest else None,
        }
    )


def _as_dict(way: Explanation) -> dict[str, object]:
    return {
        "convention": way.key,
        "value": way.value,
        "title": way.title,
        "used_by": way.used_by,
        "inference": way.inference or None,
        "steps": [step._asdict() for step in way.steps],
    }


def _report(model: Model, verdict: Verdict, screen: Screen) -> str:
    headline, detail = map(as_text, words.finding(model, verdict))
    lines = [screen.bold(textwrap.fill(headline, screen.width))]
    lines += textwrap.wrap(detail, screen.width)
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

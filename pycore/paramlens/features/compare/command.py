"""`paramlens compare`: models side by side, or among the whole gallery."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import cache
from typing import Any

from ...errors import ModelError, quote
from ...model.editing import each_once, edit
from ...model.model import Model
from ...render.arguments import CommandError, add_json, add_settings, print_json, print_report
from ...render.notes import notes
from ...render.report import Report
from ...render.svg import Drawing, Theme
from ...render.text import Screen
from ...sources.locate import LONGEST_PATH, Source, load, with_roles
from ..count.result import model_of
from ..overview import overview
from . import report as comparison_report
from .comparison import (
    active,
    are_variants,
    certainty_of_difference,
    difference,
    differing_settings,
)
from .words import Name, names

BARS = ("share", "absolute")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="two or more, as for count; each can have settings of its own, as in gpt2:tied=0",
    )
    add_settings(parser)
    parser.add_argument(
        "--bars",
        choices=BARS,
        help="each bar full width, or all on one scale (the default for variants of one model)",
    )
    parser.add_argument(
        "--overview",
        choices=overview.MEASURES,
        metavar="PART",
        help=f"list this share for every preset and any SOURCE: {', '.join(overview.MEASURES)}",
    )
    parser.add_argument("--by", choices=overview.AXES, help="the overview's order (default: size)")
    add_json(parser)


def run(args: Namespace) -> None:
    if args.overview:
        _overview(args)
        return
    if args.by:
        raise CommandError("--by orders the overview. Add one, as in --overview experts.")
    if len(args.sources) < 2:
        raise CommandError("Give two sources or more, as in: paramlens compare gpt2 gpt2:tied=0")
    models, named = _models(args)
    print_report(_report(args.sources, models, named, args.bars), args)


def compare(*sources: Source, bars: str | None = None, **settings: object) -> Report:
    """Two models or more, side by side. A preset can have settings of its own: "gpt2:tied=0"."""
    if len(sources) < 2:
        raise CommandError('Give two sources or more, as in compare("gpt2", "gpt2:tied=0").')
    if bars not in (None, *BARS):
        raise CommandError(f"bars is {' or '.join(BARS)}.")
    parts = [_split(source) if isinstance(source, str) else (source, {}) for source in sources]
    models = [model_of(source, **(settings | own)) for source, own in parts]
    given = [s if isinstance(s, str) else m.title for s, m in zip(sources, models, strict=True)]
    return _report(given, models, names(models, [model.title for model in models]), bars)


def _report(sources: list[str], models: list[Model], named: list[Name], bars: str | None) -> Report:
    absolute = bars == "absolute" if bars else are_variants(models)

    def drawing(theme: Theme) -> Drawing:
        from .bars import comparison_drawing

        return comparison_drawing(models, named, absolute, theme)

    return Report(
        _as_json(sources, models, named),
        lambda screen: comparison_report.comparison(models, named, absolute, screen),
        drawing,
    )


def _models(args: Namespace) -> tuple[list[Model], list[Name]]:
    read_once = cache(load)  # Standard input cannot be read twice.
    models, titles = [], []
    sources = args.sources if args.role else []
    for text in args.sources:
        source, own = _split(text)
        try:
            # The roles are for whichever sources are tensors alone; with none, they are refused.
            model = read_once(source)
            if _is_bare(model) or not any(_is_bare(read_once(_split(t)[0])) for t in sources):
                model = with_roles(model, args.role)
            model = edit(model, each_once(args.set) | own)
        except ModelError as error:
            raise CommandError(f"{quote(text, LONGEST_PATH)}: {error}") from None
        models.append(model)
        path = "standard input" if source == "-" else quote(source, LONGEST_PATH)[1:-1]
        titles.append(model.title if model.name else path)
    return models, names(models, titles)


def _is_bare(model: Model) -> bool:
    return bool(model.opened and not model.opened.has_config)


def _split(text: str) -> tuple[str, dict[str, str]]:
    """A source, and its own settings. Colons in `hf:org/name` and in real paths start none."""
    tail = re.search(r":\w+=[^/\\]*$", text)
    if not tail or os.path.exists(text):
        return text, {}
    _, *pairs = re.split(r"[:,]\s*(\w+)=", tail[0])
    return text[: tail.start()], each_once(zip(pairs[::2], pairs[1::2], strict=True))


def _as_json(sources: list[str], models: Sequence[Model], named: Sequence[Name]) -> dict[str, Any]:
    first = models[0].inventory
    return {
        "models": [
            {
                "source": source,
                "title": str(name),
                "total": (inventory := model.inventory).total,
                "certainty": inventory.certainty,
                "active": active(model),
                "roles": inventory.roles,
                "settings": model.settings,
                "notes": notes(model),
                "difference": {
                    "total": inventory.total - first.total,
                    "certainty": certainty_of_difference(model, models[0]),
                    "active": difference(active(model), active(models[0])),
                    "roles": {role: n - first.roles[role] for role, n in inventory.roles.items()},
                },
            }
            for source, model, name in zip(sources, models, named, strict=True)
        ],
        "differing_settings": differing_settings(models),
    }


def _overview(args: Namespace) -> None:
    if args.set and not args.sources:
        raise CommandError("--set changes a SOURCE, and none is given.")
    measure, by = overview.MEASURES[args.overview], args.by or "size"
    marked = dict(zip(*_models(args), strict=True))
    unchanged = {model.name for model in marked if not model.changes}
    others = [dot for dot in overview.gallery(measure, by) if dot.model.name not in unchanged]
    dots = overview.ordered([*others, *(overview.dot_of(m, measure) for m in marked)], by)
    if not args.json:
        print(comparison_report.gallery(dots, marked, measure, by, Screen.of(sys.stdout)))
        return
    rows = [
        {
            "name": None if model.changes else model.name,
            "title": str(marked.get(model, model.title)),
            "released": released,
            "total": total,
            "certainty": model.inventory.certainty,
            "held": held,
        }
        for model, held, total, released in dots
    ]
    summary = str(overview.finding(measure, by))
    print_json({"roles": measure.roles, "by": by, "summary": summary, "models": rows})

"""What `paramlens compare` prints for people."""

import textwrap
from collections.abc import Sequence
from functools import partial

from ...model.model import Model
from ...model.settings import SETTINGS
from ...numerals import percent, short
from ...render.notes import notes
from ...render.text import Screen, columns, visible_length
from ..overview import overview
from .bars import legend
from .comparison import differing_settings, role_rows, sum_rows
from .words import Name, caveats, count_text, difference_text, finding, setting_text

MAX_BAR_CELLS = 80
OVERVIEW_BAR_CELLS = 40


def comparison(
    models: Sequence[Model], names: Sequence[Name], absolute: bool, screen: Screen
) -> str:
    """Models are numbered beside their bars, and those numbers head the columns."""
    places = [f"[{place}]" for place in range(1, len(models) + 1)]
    largest = max(model.inventory.total for model in models)
    longest = min(screen.width, MAX_BAR_CELLS)
    lines = [screen.bold(_wrapped(str(finding(models, names)), screen))]
    lines += [*(_wrapped(caveat, screen) for caveat in caveats(models, names)), ""]
    for place, name, model in zip(places, names, models, strict=True):
        total = model.inventory.total
        cells = max(round(longest * total / largest), 1) if absolute else longest
        lines += [_wrapped(f"{place} {name}: {model.inventory.marked(total, short)}", screen)]
        lines += [screen.bar(model.inventory, cells)]
    keys = [f"{screen.fill(key)} {label}" for key, label in legend(models).items()]
    scale = "Bars are on one scale." if absolute else "Bars are shares of each model."
    lines += ["", *_flowed([*keys, screen.dim(scale)], screen)]

    rows = [*role_rows(models), *sum_rows(models)]
    counts = [["Parameters", *places]]
    counts += [[row.label, *map(count_text, row.counts, models)] for row in rows]
    against_first = partial(difference_text, first=models[0])
    changes = [
        ["Difference", *(f"{place} − [1]" for place in places[1:])],
        *([row.label, *map(against_first, row.differences[1:], models[1:])] for row in rows),
    ]
    joined = [[*count, *change[1:]] for count, change in zip(counts, changes, strict=True)]
    for table in [joined] if _fits(joined, screen) else [counts, changes]:
        lines += _table(table, screen)

    settings = [
        [f"{SETTINGS[key].label} ({key})", *(setting_text(model, key) for model in models)]
        for key in differing_settings(models)
    ]
    if settings:
        lines += _table([["Settings that differ", *places], *settings], screen)
    elif all(model.has_config for model in models):
        lines += ["", "No setting differs."]
    for place, model in zip(places, models, strict=True):
        lines += [f"\n{_wrapped(f'Note on {place}: {note}', screen)}" for note in notes(model)]
    return "\n".join(lines)


def gallery(
    dots: Sequence[overview.Dot],
    marked: dict[Model, Name],
    measure: overview.Measure,
    by: str,
    screen: Screen,
) -> str:
    rows = [["  Model", "Released", "Total", measure.label]]
    for model, held, total, released in dots:
        name = screen.bold(f"> {marked[model]}") if model in marked else f"  {model.title}"
        size = model.inventory.marked(total, short)
        rows.append([name, released or "", size, percent(held, total, 1)])
    heading, *lines = columns(rows, "<<>>")
    room = min(screen.width - visible_length(heading) - 2, OVERVIEW_BAR_CELLS)
    highest = max(dot.share for dot in dots) or 1
    lines = [
        f"{line}  {screen.fill(measure.part, round(room * dot.share / highest))}".rstrip()
        for line, dot in zip(lines, dots, strict=True)
    ]
    headline = screen.bold(_wrapped(str(overview.finding(measure, by)), screen))
    return "\n".join([headline, "", screen.dim(heading), *lines])


def _wrapped(text: str, screen: Screen) -> str:
    return textwrap.fill(text, screen.width, break_on_hyphens=False)


def _flowed(items: Sequence[str], screen: Screen) -> list[str]:
    lines = [items[0]]
    for item in items[1:]:
        if visible_length(f"{lines[-1]}  {item}") <= screen.width:
            lines[-1] += f"  {item}"
        else:
            lines.append(item)
    return lines


def _fits(rows: Sequence[Sequence[str]], screen: Screen) -> bool:
    return sum(max(map(len, column)) + 2 for column in zip(*rows, strict=True)) - 2 <= screen.width


def _table(rows: Sequence[Sequence[str]], screen: Screen) -> list[str]:
    """Columns that the screen has no room for go to a further table below."""
    lines = []
    while len(rows[0]) > 1:
        end = 2
        while end < len(rows[0]) and _fits([row[: end + 1] for row in rows], screen):
            end += 1
        heading, *body = columns([row[:end] for row in rows], "<" + ">" * (end - 1))
        lines += ["", screen.dim(heading), *body]
        rows = [[row[0], *row[end:]] for row in rows]
    return lines

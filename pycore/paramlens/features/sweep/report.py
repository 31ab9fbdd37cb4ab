"""What `paramlens sweep` prints for people."""

import textwrap

from ...model.model import Model
from ...model.parts import GROUPS, parts, total_of
from ...model.settings import SETTINGS, show
from ...numerals import exact, percent
from ...render.text import Screen, columns, visible_length
from ...render.words import as_text, describe_changes
from ..count.report import SMALL_BAR
from . import words as sweep_words
from .crossings import Crossing
from .sweep import Curve, Point


def table(model: Model, key: str, points: list[Point], screen: Screen, *, counts: bool) -> str:
    labels = {p.key: p.label for _, at in points for p in parts(at) if p.total}
    shown = [part for part in GROUPS if part in labels]
    routed = any(at.idle for _, at in points)
    titles = [f"{screen.fill(part)} {labels[part]}" for part in shown]
    rows = [[SETTINGS[key].label, "Total", *["Active"] * routed, *titles]]
    for value, at in points:
        marker = "> " if value == model.value(key) else ""
        held = (total_of(at, part) for part in shown)
        cells = [exact(n) if counts else percent(n, at.total, 1) for n in held]
        rows.append([marker + show(value), exact(at.total), *[exact(at.active)] * routed, *cells])
    lines = columns(rows, ">" * len(rows[0]))
    room = min(screen.width - max(map(visible_length, lines)) - 2, SMALL_BAR)
    if room >= SMALL_BAR // 2 and not counts:
        for index, (_, at) in enumerate(points, start=1):
            lines[index] += "  " + screen.bar(at, room)
    return "\n".join([screen.bold(f"Varying {key} in {describe_changes(model)}"), "", *lines])


def findings(
    curve: Curve | None, points: list[Point], found: list[Crossing], screen: Screen
) -> str:
    """Ends in a newline, unless empty. A switch or a choice has no curve."""
    if curve is None:
        same = len({at.total for _, at in points}) == 1
        return "\nThe total does not change with this setting.\n" if same else ""
    lines = ["", textwrap.fill(str(sweep_words.finding(curve, found)), screen.width)]
    if events := sweep_words.events(found):
        rows = [[f"  {exact(crossing.value)}", as_text(sentence)] for crossing, sentence in events]
        lines += ["", "The first value at which each happens:", *columns(rows, "><")]
    return "\n".join([*lines, ""])

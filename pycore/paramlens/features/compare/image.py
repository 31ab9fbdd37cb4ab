"""The compared bars as an image."""

import re
from collections.abc import Sequence

from ...model.model import Model
from ...render.svg import WIDTH, Drawing, Theme, text, text_width, wrapped
from ...render.words import as_text
from .bars import Bar, bars, legend
from .finding import caveats, finding
from .words import Name

BAR = 34
LINE = 20
TYPE = 15
SMALL_TYPE = 13


def comparison_drawing(
    models: Sequence[Model], names: Sequence[Name], absolute: bool, theme: Theme
) -> Drawing:
    drawn = bars(models, names, absolute)
    svg, y = [], 0.0
    for bar in drawn:
        room = WIDTH - text_width(bar.size, TYPE) - LINE
        for line in wrapped(str(bar.name), TYPE, room, bold=True):
            y += LINE
            svg.append(text(0, y, line, TYPE, theme.ink, bold=True))
        svg += [text(WIDTH, y, bar.size, TYPE, theme.muted, "end"), *_bar(bar, y + 12, theme)]
        y += 12 + BAR + 8
    x, y = 0.0, y + LINE
    for part, label in legend(models).items():
        width = 30 + text_width(label, SMALL_TYPE)
        x, y = (0, y + LINE) if x + width > WIDTH else (x, y)
        svg.append(_rect(x, y - 10, 11, 11, theme.parts[part]))
        svg.append(text(x + 16, y, label, SMALL_TYPE, theme.ink))
        x += width
    scale = "Parameters, on one scale." if absolute else "Each part’s share of its model."
    headline, *detail = re.split(r"\. (?=All of|The |Every )", as_text(finding(models, names)))
    notes = caveats(models, names)
    if any(bar.shared for bar in drawn):
        notes.append("A line above a bar marks the table that a tied head reuses.")
    return Drawing(
        f"{headline.removesuffix('.')}.",
        " ".join([*detail, scale]),
        "".join(svg),
        y,
        " ".join(f"{bar.name}, {bar.size}: {bar.summary}." for bar in drawn),
        " ".join(notes),
    )


def _bar(bar: Bar, y: float, theme: Theme) -> list[str]:
    svg = [_rect(0, y - 5, bar.shared * WIDTH, 3, theme.parts["head"])] if bar.shared else []
    for piece in bar.pieces:
        x, width = min(piece.start * WIDTH, WIDTH - 1), piece.size * WIDTH
        svg.append(_rect(x, y, width, BAR, theme.parts[piece.part]))
        wordings = (f"{piece.label} {piece.figure}", piece.figure)
        fitting = [w for w in wordings if text_width(w, SMALL_TYPE, bold=True) + 10 <= width]
        if fitting:
            svg.append(text(x + 6, y + BAR / 2 + 5, fitting[0], SMALL_TYPE, theme.paper, bold=True))
    return svg


def _rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    """Nothing that exists is drawn as nothing."""
    return (
        f'<rect x="{x:.2f}" y="{y:.1f}" width="{max(width, 1):.2f}" height="{height}" '
        f'fill="{fill}"/>'
    )

"""One bar for each compared model, as shares or on one scale: in the page and as an image."""

from collections.abc import Sequence
from typing import NamedTuple

from ...model.model import Model
from ...model.parts import GROUPS, parts
from ...numerals import short
from ...render.markup import Markup, el, join
from ...render.svg import WIDTH, Drawing, Theme, text, text_width, wrapped
from ...render.words import as_text
from ..count.bar import SLIVER, placement, segments, tied_head_html
from .words import Name, caveats, finding

BAR_HEIGHT = 34
LINE_HEIGHT = 20
FONT = 15
SMALL_FONT = 13


class Piece(NamedTuple):
    part: str
    label: str
    figure: str
    start: float
    size: float
    """Like `start`, a fraction of the longest bar."""


class Bar(NamedTuple):
    name: Name
    size: str
    pieces: list[Piece]
    shared: float
    """The size of the table that a tied head reuses, on the same scale."""

    @property
    def summary(self) -> str:
        return ", ".join(f"{piece.label} {piece.figure}" for piece in self.pieces)


def bars(models: Sequence[Model], names: Sequence[Name], absolute: bool) -> list[Bar]:
    largest = max(model.inventory.total for model in models)
    found = []
    for model, name in zip(models, names, strict=True):
        inventory = model.inventory
        whole = largest if absolute else inventory.total
        scale = inventory.total / whole
        pieces = [
            Piece(p.key, p.label, short(p.total) if absolute else share, at * scale, size * scale)
            for p, at, size, share in segments(inventory)
            if p.total
        ]
        size = inventory.marked(inventory.total, short)
        if inventory.idle:
            size += f", {inventory.marked(inventory.active, short, 'active')}"
        shared = inventory.head_reuses.total / whole if inventory.head_reuses else 0
        found.append(Bar(name, size, pieces, shared))
    return found


def legend(models: Sequence[Model]) -> dict[str, str]:
    """The parts that are drawn, in order. "Norms and other" wins over "Norms"."""
    drawn = [part for model in models for part in parts(model.inventory) if part.total]
    labels = {part.key: part.label for part in sorted(drawn, key=lambda part: len(part.label))}
    return {key: labels[key] for key in GROUPS if key in labels}


def legend_html(models: Sequence[Model]) -> Markup:
    keys = [el("span", label, data_part=key) for key, label in legend(models).items()]
    if any(model.inventory.head_reuses for model in models):
        keys.append(el("span.tied", "Tied head", data_part="head"))
    return el("p.legend", join(keys, separator=" "))


def bar_html(bar: Bar) -> Markup:
    """The style sheet shows a piece's name and figure only where they fit."""
    marks = [
        el(
            "i",
            el(
                "span.share" if figure.endswith("%") else "span.count", el("em", label, " "), figure
            ),
            data_part=part,
            class_="sliver" if size < SLIVER else "piece",
            title=f"{label} {figure}",
            style=placement(start, size),
        )
        for part, label, figure, start, size in bar.pieces
    ]
    tied = tied_head_html(bar.shared) if bar.shared else None
    return el("span.strip", marks, tied, role="img", aria_label=f"{bar.name}: {bar.summary}")


def comparison_drawing(
    models: Sequence[Model], names: Sequence[Name], absolute: bool, theme: Theme
) -> Drawing:
    drawn = bars(models, names, absolute)
    svg, y = [], 0.0
    for bar in drawn:
        room = WIDTH - text_width(bar.size, FONT) - LINE_HEIGHT
        for line in wrapped(str(bar.name), FONT, room, bold=True):
            y += LINE_HEIGHT
            svg.append(text(0, y, line, FONT, theme.ink, bold=True))
        svg += [text(WIDTH, y, bar.size, FONT, theme.muted, "end"), *_bar_svg(bar, y + 12, theme)]
        y += 12 + BAR_HEIGHT + 8
    x, y = 0.0, y + LINE_HEIGHT
    for part, label in legend(models).items():
        width = 30 + text_width(label, SMALL_FONT)
        x, y = (0, y + LINE_HEIGHT) if x + width > WIDTH else (x, y)
        svg.append(_rect(x, y - 10, 11, 11, theme.parts[part]))
        svg.append(text(x + 16, y, label, SMALL_FONT, theme.ink))
        x += width
    scale = "Parameters, on one scale." if absolute else "Each part’s share of its model."
    headline, detail = map(as_text, finding(models, names))
    notes = caveats(models, names)
    if any(bar.shared for bar in drawn):
        notes.append("A line above a bar marks the table that a tied head reuses.")
    return Drawing(
        headline,
        f"{detail} {scale}".lstrip(),
        join(svg),
        y,
        " ".join(f"{bar.name}, {bar.size}: {bar.summary}." for bar in drawn),
        " ".join(notes),
    )


def _bar_svg(bar: Bar, y: float, theme: Theme) -> list[Markup]:
    svg = [_rect(0, y - 5, bar.shared * WIDTH, 3, theme.parts["head"])] if bar.shared else []
    for piece in bar.pieces:
        x, width = min(piece.start * WIDTH, WIDTH - 1), piece.size * WIDTH
        svg.append(_rect(x, y, width, BAR_HEIGHT, theme.parts[piece.part]))
        wordings = (f"{piece.label} {piece.figure}", piece.figure)
        fitting = [w for w in wordings if text_width(w, SMALL_FONT, bold=True) + 10 <= width]
        if fitting:
            svg.append(
                text(x + 6, y + BAR_HEIGHT / 2 + 5, fitting[0], SMALL_FONT, theme.paper, bold=True)
            )
    return svg


def _rect(x: float, y: float, width: float, height: float, fill: str) -> Markup:
    """At least 1 px wide."""
    width = max(width, 1)
    return el("rect", x=f"{x:.2f}", y=f"{y:.1f}", width=f"{width:.2f}", height=height, fill=fill)

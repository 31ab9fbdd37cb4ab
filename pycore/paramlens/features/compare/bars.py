"""One bar for each compared model, as shares or on one scale: in the page and as an image."""

from collections.abc import Sequence
from typing import NamedTuple

from ...model.model import Model
from ...model.parts import GROUPS, parts
from ...numerals import short
from ...render.markup import escape, hundredths
from ..count.bar import SLIVER, segments
from .words import Name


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
    """How much of it a tied head reuses."""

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


def legend_html(models: Sequence[Model]) -> str:
    keys = [f'<span data-part="{key}">{label}</span>' for key, label in legend(models).items()]
    if any(model.inventory.head_reuses for model in models):
        keys.append('<span class="tied" data-part="head">Tied head</span>')
    return f'<p class="legend">{" ".join(keys)}</p>'


def bar_html(bar: Bar) -> str:
    """The styles show a piece's name and figure only where they fit."""
    marks = [
        f'<i data-part="{p.part}" class="{"sliver" if p.size < SLIVER else "piece"}" '
        f'title="{escape(f"{p.label} {p.figure}")}" '
        f'style="left:{hundredths(p.start, 3)}%;width:{hundredths(p.size, 3)}%">'
        f'<span class="{"share" if p.figure.endswith("%") else "count"}">'
        f"<em>{p.label} </em>{escape(p.figure)}</span></i>"
        for p in bar.pieces
    ]
    if bar.shared:
        width = hundredths(bar.shared, 3)
        marks.append(f'<u class="shared" data-part="head" style="width:{width}%"></u>')
    label = escape(f"{bar.name}: {bar.summary}")
    return f'<span class="strip" role="img" aria-label="{label}">{"".join(marks)}</span>'

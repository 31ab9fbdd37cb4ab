"""Pick a few shapes to show, out of all that fit."""

from collections.abc import Callable
from itertools import combinations
from math import log
from typing import NamedTuple

FEWEST, MOST = 3, 5
CLOSE, FULL = 0.99, 0.95
"""Shares of the budget: what the best shape should reach, and what every shape should."""
APART = 0.35
"""The least step in log(width ÷ layers) that makes a shape look different."""


class Shape(NamedTuple):
    width: int
    layers: int
    inner: int
    fill: float
    """The share of the budget that it uses."""
    grid: int
    strain: float
    """How far its FFN is from the family's, and its depth from the usual."""

    @property
    def cost(self) -> float:
        return self.grid + self.strain + 6 * (1 - self.fill) + 3 * (self.fill < FULL)


def choose(shapes: list[Shape]) -> list[Shape]:
    """The most natural of those within 1%, then others that differ from it and from each other."""
    if not shapes:
        return []
    ranked = sorted(shapes, key=lambda shape: shape.cost)
    chosen = [max(ranked, key=lambda shape: min(shape.fill, CLOSE))]

    def add(most: int, differs: Callable[[Shape, Shape], bool]) -> None:
        for shape in ranked:
            if len(chosen) < most and all(differs(shape, other) for other in chosen):
                chosen.append(shape)

    add(MOST, lambda a, b: a.grid == ranked[0].grid and _apart(a, b))
    add(FEWEST, _apart)
    add(FEWEST, lambda a, b: a.fill >= FULL and a.width != b.width and _in_line(a, b))
    add(FEWEST, _in_line)
    add(FEWEST, lambda a, b: _in_line(a, b) or (a[:2] == b[:2] and a.fill != b.fill))
    return sorted(chosen, key=lambda shape: (shape.width, -shape.layers, -shape.inner))


def is_enough(chosen: list[Shape], key: str) -> bool:
    """Whether a looser grid has nothing to add. `key` is the size that must differ."""
    varied = all(getattr(a, key) != getattr(b, key) for a, b in combinations(chosen, 2))
    fills = [shape.fill for shape in chosen]
    return len(chosen) >= FEWEST and varied and min(fills) >= FULL and max(fills) >= CLOSE


def _in_line(a: Shape, b: Shape) -> bool:
    """Whether they differ, and the wider is no deeper."""
    return a[:2] != b[:2] and (a.width - b.width) * (a.layers - b.layers) <= 0


def _apart(a: Shape, b: Shape) -> bool:
    gap = log(a.width * (b.layers or 1) / (b.width * (a.layers or 1)))
    return a.fill >= FULL and a.width != b.width and abs(gap) >= APART and _in_line(a, b)

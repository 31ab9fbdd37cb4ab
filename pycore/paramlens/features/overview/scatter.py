"""Where the overview's dots, ticks and trend go, as fractions of the plot from its lower left."""

from math import ceil, floor, log10
from typing import NamedTuple

from ...model.model import Model
from ...numerals import percent, short
from ...render.notes import month
from ..compare.words import names
from .overview import Dot, Measure, bands, dot_of, gallery, median

MOST_TICKS = 6
FEWEST = 4
"""The median of fewer models than this is no trend."""
MARGIN = 0.025
"""At each end of the x axis, so that no dot sits on the plot's edge."""


class Mark(NamedTuple):
    dot: Dot
    x: float
    y: float

    @property
    def preset(self) -> str | None:
        """The name of the preset that this is, unchanged."""
        return None if self.dot.model.changes else self.dot.model.name

    @property
    def title(self) -> str:
        return str(names([self.dot.model])[0])

    @property
    def share(self) -> str:
        return percent(self.dot.held, self.dot.total)

    @property
    def facts(self) -> str:
        """32% of 124M, Feb 2019"""
        date = f", {month(self.dot.released)}" if self.preset and self.dot.released else ""
        inventory = self.dot.model.inventory
        of = "of what we could count," if inventory.is_lower_bound else "of"
        return f"{self.share} {of} {inventory.marked(self.dot.total, short)}{date}"


class Scatter:
    def __init__(self, model: Model, measure: Measure, by: str) -> None:
        self.measure, self.by = measure, by
        dots, own = gallery(measure, by), dot_of(model, measure)
        self.undated = by == "date" and own.released is None
        """The current model then has a height but no place along the axis."""
        along = [self._along(dot) for dot in (dots if self.undated else (*dots, own))]
        self._low, self._high = floor(min(along)), max(along)
        step, steps = _round_steps(max(dot.share for dot in (*dots, own)))
        self._top = step * steps

        self.marks = [self._mark(dot) for dot in dots]
        self.current = Mark(own, 1, own.share / self._top) if self.undated else self._mark(own)
        self.y_ticks = [(n / steps, f"{100 * n * step:g}%") for n in range(steps + 1)]
        whole = range(self._low, floor(self._high) + 1)
        self.x_ticks = [
            (self._x(at), str(at) if by == "date" else short(10**at))
            for at in whole[:: ceil(len(whole) / MOST_TICKS)]
        ]
        self.trend = [self._middle(b) for b in bands(dots, by).values() if len(b) >= FEWEST]
        """The median of each year, or of each tenfold step in size; none if it lies on the axis."""
        if not any(y for _, y in self.trend):
            self.trend = []

    @property
    def x_title(self) -> str:
        return "Release date" if self.by == "date" else "Total parameters (log scale)"

    @property
    def y_title(self) -> str:
        return f"{self.measure.label}, as a share of the model"

    @property
    def trend_title(self) -> str:
        return "Median of each year" if self.by == "date" else "Median of each tenfold step in size"

    def _along(self, dot: Dot) -> float:
        if self.by == "date" and dot.released:
            return int(dot.released[:4]) + (int(dot.released[5:7]) - 0.5) / 12
        return log10(dot.total)

    def _x(self, along: float) -> float:
        return MARGIN + (1 - 2 * MARGIN) * (along - self._low) / (self._high - self._low)

    def _mark(self, dot: Dot) -> Mark:
        return Mark(dot, self._x(self._along(dot)), dot.share / self._top)

    def _middle(self, band: list[Dot]) -> tuple[float, float]:
        held, total = median(band)
        return self._x(sum(map(self._along, band)) / len(band)), held / total / self._top


def _round_steps(highest: float) -> tuple[float, int]:
    """A round step, and how many of them, seven at most, reach `highest`."""
    highest = highest or 1
    power = 10.0 ** floor(log10(highest / 7))
    step = next(n * power for n in (1, 2, 5, 10) if 7 * n * power >= highest)
    return step, ceil(highest / step - 1e-9)

"""The overview's layout: dots, ticks, trend and labels. The page and the image share it."""

from collections.abc import Iterator
from math import ceil, floor, log10
from typing import NamedTuple

from ...model.model import Model
from ...numerals import percent, short
from ...render.notes import month
from ...render.svg import text_width
from ..compare.words import names
from .overview import Dot, Measure, bins, dot_of, gallery, median

MAX_TICKS = 7
MIN_BIN_SIZE = 4
"""Smaller bins are left out of the trend line."""
MARGIN = 0.025
"""At each end of the x axis, so that no dot sits on the plot's edge."""

LANDMARKS = ("gpt2", "gpt3-175b", "deepseek-v3", "llama-3-8b", "mixtral-8x7b", "gemma-3-270m",
             "bert-base", "gpt-oss-20b", "llama-3.1-405b", "qwen3-0.6b", "t5-11b")  # fmt: skip
LINE_HEIGHT = 16
DOT_RADIUS = 5
RING_RADIUS = 9
RISES = (28, -28, 46, -46)
FAR_RISES = (64, -64, 82, -82)
ROOM_PER_LABEL = 60


class Mark(NamedTuple):
    dot: Dot
    x: float
    y: float
    """Fractions of the plot, from its lower left."""

    @property
    def preset(self) -> str | None:
        """The preset's name, if this is an unchanged preset."""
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
            for at in whole[:: ceil(len(whole) / MAX_TICKS)]
        ]
        self.trend = [
            self._median_point(b) for b in bins(dots, by).values() if len(b) >= MIN_BIN_SIZE
        ]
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

    def _median_point(self, dots: list[Dot]) -> tuple[float, float]:
        held, total = median(dots)
        return self._x(sum(map(self._along, dots)) / len(dots)), held / total / self._top


def _round_steps(highest: float) -> tuple[float, int]:
    """A round step, and how many of them, seven at most, reach `highest`."""
    highest = highest or 1
    power = 10.0 ** floor(log10(highest / 7))
    step = next(n * power for n in (1, 2, 5, 10) if 7 * n * power >= highest)
    return step, ceil(highest / step - 1e-9)


class Plot(NamedTuple):
    """In pixels. A plot in the page stretches, so it has a narrowest and a widest."""

    widths: tuple[int, int]
    height: int
    font: int = 12


class Box(NamedTuple):
    """A rectangle anchored at the fraction `x` of the width. The rest is in pixels, y up."""

    x: float
    left: float
    bottom: float
    width: float
    height: float


class Label(NamedTuple):
    mark: Mark
    text: str
    side: int
    """-1 to the left of its dot, 1 to the right, 0 centred."""
    rise: int
    """Pixels from the dot's centre up to the label's."""
    chosen: bool

    @property
    def shift(self) -> int:
        """From the dot's middle to the label's nearer end."""
        return self.side * (-DOT_RADIUS if self.rise else self._gap + 2)

    @property
    def leader(self) -> tuple[int, int]:
        """How far above the dot the line to a raised or lowered label starts and ends."""
        near, far = self._gap, abs(self.rise) - LINE_HEIGHT // 2
        return (near, far) if self.rise > 0 else (-far, -near)

    @property
    def _gap(self) -> int:
        return RING_RADIUS + 1 if self.chosen else DOT_RADIUS + 1


def labels(scatter: Scatter, plot: Plot, found: Mark | None = None) -> list[Label]:
    """Labels that never overlap, at any width. Only the current and found models' may hide dots."""
    dots = [_square(mark, DOT_RADIUS, plot) for mark in scatter.marks]
    taken = [_square(mark, RING_RADIUS, plot) for mark in (scatter.current, found) if mark]
    placed: dict[str | None, Label] = {}
    for mark, text, chosen in _candidates(scatter, found):
        if mark.preset in placed or len(placed) > plot.widths[0] // ROOM_PER_LABEL:
            continue
        free = []
        for label, boxes in _places(mark, text, chosen, plot):
            if not any(_overlap(boxes[0], other, plot) for other in taken):
                covered = sum(
                    _overlap(box, other, plot) for box in boxes for other in (*dots, *taken)
                )
                free.append((covered, label, boxes))
                if not covered:
                    break
        if free and (chosen or not free[-1][0]):
            _, placed[mark.preset], boxes = min(free, key=lambda place: place[0])
            taken.append(boxes[0])
            dots += boxes[1:]  # Like a dot, a leader is covered only as a last resort.
    return list(placed.values())


def _square(mark: Mark, radius: int, plot: Plot) -> Box:
    return Box(mark.x, -radius, mark.y * plot.height - radius, 2 * radius, 2 * radius)


def _candidates(scatter: Scatter, found: Mark | None) -> Iterator[tuple[Mark, str, bool]]:
    current, marks = scatter.current, scatter.marks
    for mark in filter(None, (current, found)):
        model = mark.dot.model
        own = model.inventory.heading(model.nickname[:24] or "This model")
        title = mark.title if mark.preset and not model.nickname else own
        yield mark, f"{title} {mark.share}", True
        yield mark, title, True  # A shorter fallback for phones.
    highest = sorted(marks, key=lambda mark: -mark.y)
    landmarks = (mark for name in LANDMARKS for mark in marks if mark.preset == name)
    for mark in (*highest[:3], *landmarks, marks[-1], marks[0], *highest[3:12]):
        yield mark, mark.dot.model.title, False


def _places(mark: Mark, text: str, chosen: bool, plot: Plot) -> Iterator[tuple[Label, list[Box]]]:
    """Beside the dot or, on a leader, above or below it. With boxes for the text and leader."""
    width, y = text_width(text, plot.font, bold=chosen), mark.y * plot.height
    rises = (*RISES, *FAR_RISES) if chosen else RISES
    for side, rise in ((1, 0), (-1, 0), *((side, rise) for rise in rises for side in (0, 1, -1))):
        label = Label(mark, text, side, rise, chosen)
        left = label.shift + width * (side - 1) / 2
        boxes = [Box(mark.x, left, y + rise - LINE_HEIGHT / 2, width, LINE_HEIGHT)]
        if rise:
            low, high = label.leader
            boxes.append(Box(mark.x, -1, y + low, 2, high - low))
        start = mark.x * plot.widths[0] + left
        if 0 <= start <= plot.widths[0] - width and 0 <= y + rise <= plot.height:
            yield label, boxes


def _overlap(a: Box, b: Box, plot: Plot) -> bool:
    """Gaps are linear in the plot's width, so checking the narrowest and widest is enough."""
    if a.bottom >= b.bottom + b.height or b.bottom >= a.bottom + a.height:
        return False
    starts = [(b.x - a.x) * width + b.left - a.left for width in plot.widths]
    return min(starts) < a.width and max(starts) > -b.width

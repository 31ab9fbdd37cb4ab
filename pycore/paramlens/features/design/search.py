"""Find the shapes nearest to a budget, and pick a few. Every figure is a real inventory's."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from math import log
from typing import NamedTuple

from ...model import fields as f
from ...model.editing import edit
from ...model.model import Model
from ...model.settings import SETTINGS, Value
from .brief import Brief, Budget
from .grid import GRIDS, Grid
from .proportions import Proportions

MIN_DESIGNS, MAX_DESIGNS = 3, 5
CLOSE, FULL = 0.99, 0.95
"""Shares of the budget: what the best shape should reach, and what every shape should."""
MIN_ASPECT_GAP = 0.35
"""The least step in log(width ÷ layers) that makes a shape look different."""


class Shape(NamedTuple):
    width: int
    layers: int
    inner: int
    fill: float
    """The share of the budget that it uses."""
    grid: int
    deviation: float
    """How far its FFN is from the family's, and its depth from the usual."""

    @property
    def cost(self) -> float:
        return self.grid + self.deviation + 6 * (1 - self.fill) + 3 * (self.fill < FULL)


def choose(shapes: list[Shape]) -> list[Shape]:
    """The most typical shape within 1%, then others that differ from it and from each other."""
    if not shapes:
        return []
    ranked = sorted(shapes, key=lambda shape: shape.cost)
    chosen = [max(ranked, key=lambda shape: min(shape.fill, CLOSE))]

    def add(most: int, differs: Callable[[Shape, Shape], bool]) -> None:
        for shape in ranked:
            if len(chosen) < most and all(differs(shape, other) for other in chosen):
                chosen.append(shape)

    add(MAX_DESIGNS, lambda a, b: a.grid == ranked[0].grid and _look_different(a, b))
    add(MIN_DESIGNS, _look_different)
    add(
        MIN_DESIGNS,
        lambda a, b: a.fill >= FULL and a.width != b.width and _wider_is_shallower(a, b),
    )
    add(MIN_DESIGNS, _wider_is_shallower)
    add(
        MIN_DESIGNS, lambda a, b: _wider_is_shallower(a, b) or (a[:2] == b[:2] and a.fill != b.fill)
    )
    return sorted(chosen, key=lambda shape: (shape.width, -shape.layers, -shape.inner))


def is_enough(chosen: list[Shape], key: str) -> bool:
    """Whether a looser grid has nothing to add. `key` is the size that must differ."""
    varied = all(getattr(a, key) != getattr(b, key) for a, b in combinations(chosen, 2))
    fills = [shape.fill for shape in chosen]
    return len(chosen) >= MIN_DESIGNS and varied and min(fills) >= FULL and max(fills) >= CLOSE


def _wider_is_shallower(a: Shape, b: Shape) -> bool:
    """Whether they differ, and the wider is no deeper."""
    return a[:2] != b[:2] and (a.width - b.width) * (a.layers - b.layers) <= 0


def _look_different(a: Shape, b: Shape) -> bool:
    gap = log(a.width * (b.layers or 1) / (b.width * (a.layers or 1)))
    return (
        a.fill >= FULL
        and a.width != b.width
        and abs(gap) >= MIN_ASPECT_GAP
        and _wider_is_shallower(a, b)
    )


class Candidate(NamedTuple):
    settings: dict[str, Value]
    """The changes from the preset or config that it follows, including the pins."""
    model: Model
    spent: int


def design(brief: Brief, budget: Budget) -> list[Candidate]:
    """From deep and narrow to wide and shallow. If there are none, `shortfall` says why."""
    search = Search(Proportions(brief), budget)
    shapes: list[Shape] = []
    for grid in GRIDS:
        shapes += search.shapes(grid)
        if is_enough(chosen := choose(shapes), "layers" if "width" in brief.fixed else "width"):
            break
    else:
        chosen = choose([*shapes, *search.smaller_than(chosen)])
    return [search.candidate(shape) for shape in chosen]


class Search:
    def __init__(self, family: Proportions, budget: Budget) -> None:
        self.family, self.limit = family, budget.limit
        self.met = False
        """Whether any shape so far is within 1%."""
        self.settled: set[int] = set()
        """Widths that have a good shape already, which looser grids skip."""
        self.spent: Callable[[int, int, int], int] = cache(
            lambda *sizes: budget.spent_on(family.model(*sizes).inventory)
        )

    def shapes(self, grid: Grid) -> Iterator[Shape]:
        """From the widest that fits, down to a width whose largest shape is far under budget."""
        family, widths = self.family, grid.widths(self.family)
        end = bisect_right(widths, self.limit, key=lambda w: self.spent(*grid.least(family, w)))
        # Sizes are rounded, so a slightly wider model can be smaller.
        for width in reversed(widths[: end + 2]):
            if width not in self.settled and grid.allows(self.family, width):
                yield from self._at(grid, width)
                if self.spent(*grid.greatest(family, width)) < FULL * self.limit:
                    return

    def _at(self, grid: Grid, width: int) -> Iterator[Shape]:
        # Once the budget is met, a looser grid only adds variety, so it tries fewer shapes.
        relaxed = self.met and grid is not GRIDS[0]
        for shape in islice(self._trades(grid, width), 3 if relaxed else None):
            yield shape
            self.met |= shape.fill >= CLOSE
            if shape.fill >= (FULL if relaxed else CLOSE):
                if "width" not in self.family.brief.fixed:
                    self.settled.add(width)
                break
        if "width" in self.family.brief.fixed:  # Only the FFN can set these shapes apart.
            inners = grid.inner_widths(self.family, width)
            ends = (self._deepest(grid, width, inner) for inner in (inners[0], inners[-1]))
            yield from filter(None, (self._filled(grid, width, end.layers) for end in ends if end))

    def _trades(self, grid: Grid, width: int) -> Iterator[Shape]:
        """The family's own FFN width, then the Pareto front of FFN width against depth."""
        depths, inners = grid.layers(self.family, width), grid.inner_widths(self.family, width)
        start = self._deepest(grid, width, self.family.at(width).get(self.family.inner or "", 0))
        yield from filter(None, [shape := start])
        while shape and (shape := self._filled(grid, width, shape.layers)):
            yield shape
            wider = [inner for inner in inners if inner > shape.inner]
            shape = self._deepest(grid, width, wider[0]) if wider else None
        layers = start.layers + 1 if start else depths[0]
        while layers in depths and (shape := self._filled(grid, width, layers)):
            yield shape
            yield (shape := self._deepest(grid, width, shape.inner) or shape)
            layers = max(layers, shape.layers) + 1

    def _deepest(self, grid: Grid, width: int, inner: int) -> Shape | None:
        depths = grid.layers(self.family, width)
        layers = _largest_within(
            depths, lambda layers: self.spent(width, layers, inner), self.limit
        )
        return None if layers is None else self._shape(grid, width, layers, inner)

    def _filled(self, grid: Grid, width: int, layers: int) -> Shape | None:
        inners = grid.inner_widths(self.family, width)
        inner = _largest_within(inners, lambda inner: self.spent(width, layers, inner), self.limit)
        return None if inner is None else self._shape(grid, width, layers, inner)

    def smaller_than(self, chosen: list[Shape]) -> Iterator[Shape]:
        """Slightly smaller shapes, for when pins leave only one that fills the budget."""
        grid = GRIDS[-1]
        for width, layers, inner, *_ in chosen:
            for fewer in (layers - 1, layers - 2):
                if fewer in grid.layers(self.family, width):
                    yield self._shape(grid, width, fewer, inner)
            for less in [n for n in grid.inner_widths(self.family, width) if n < inner][-2:]:
                yield self._shape(grid, width, layers, less)

    def candidate(self, shape: Shape) -> Candidate:
        brief, sizes = self.family.brief, self.family.settings(*shape[:3])
        if self.family.inner == "ffn" and brief.original.follows("ffn"):
            without = {key: value for key, value in sizes.items() if key != "ffn"}
            if brief.original.replace(without).values[f.ffn] == shape.inner:
                sizes = without
        settings = {key: sizes[key] for key in SETTINGS if key in sizes}
        return Candidate(settings, edit(brief.original, settings), self.spent(*shape[:3]))

    def _shape(self, grid: Grid, width: int, layers: int, inner: int) -> Shape:
        key = self.family.inner
        deviation = abs(log(inner / self.family.at(width)[key])) if key else 0
        if key and deviation and self.family.brief.original.follows(key):
            deviation += 0.15  # Much code for such families, nanoGPT's for one, has only 4 × width.
        if self.family.layers is None:
            usual = GRIDS[0].layers(self.family, width)
            deviation += 2 * abs(log(layers / min(max(layers, usual[0]), usual[-1])))
        fill = self.spent(width, layers, inner) / self.limit
        return Shape(width, layers, inner, fill, GRIDS.index(grid), deviation)


def _largest_within(values: Sequence[int], spent: Callable[[int], int], limit: int) -> int | None:
    """Interpolation search, since each step builds a model. `spent` is cached and nearly linear."""
    low, high = 0, len(values) - 1
    if spent(values[low]) > limit:
        return None
    if spent(values[high]) <= limit:
        return values[high]
    while high - low > 1:
        below, above = spent(values[low]), spent(values[high])
        guess = low + max((limit - below) * (high - low) // (above - below), 1)
        low, high = (guess, high) if spent(values[guess]) <= limit else (low, guess)
    return values[low]

"""Find the shapes that come nearest to a budget. Every figure is a real inventory's."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from math import log
from typing import NamedTuple

from ...model import fields as f
from ...model.editing import edit
from ...model.model import Model
from ...model.settings import SETTINGS, Value
from .brief import Brief
from .budget import Budget
from .choice import CLOSE, FULL, Shape, choose, is_enough
from .grid import GRIDS, Grid
from .interpolation import most
from .proportions import Proportions


class Candidate(NamedTuple):
    settings: dict[str, Value]
    """What makes this model of the preset or config that it follows. The pins are among them."""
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
        """Widths that have a good shape already, which looser grids can pass by."""
        self.spent: Callable[[int, int, int], int] = cache(
            lambda *sizes: budget.spent_on(family.model(*sizes).inventory)
        )

    def shapes(self, grid: Grid) -> Iterator[Shape]:
        """From the widest that fits, until even the greatest is well under the budget."""
        family, widths = self.family, grid.widths(self.family)
        end = bisect_right(widths, self.limit, key=lambda w: self.spent(*grid.least(family, w)))
        # Sizes are rounded, so a slightly wider model can be smaller.
        for width in reversed(widths[: end + 2]):
            if width not in self.settled and grid.allows(self.family, width):
                yield from self._at(grid, width)
                if self.spent(*grid.greatest(family, width)) < FULL * self.limit:
                    return

    def _at(self, grid: Grid, width: int) -> Iterator[Shape]:
        # Once the budget is met, a looser grid is only after variety, and need not try so hard.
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
        """The family's own FFN, and then each trade of FFN for depth that no other improves on."""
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
        layers = most(depths, lambda layers: self.spent(width, layers, inner), self.limit)
        return None if layers is None else self._shape(grid, width, layers, inner)

    def _filled(self, grid: Grid, width: int, layers: int) -> Shape | None:
        inners = grid.inner_widths(self.family, width)
        inner = most(inners, lambda inner: self.spent(width, layers, inner), self.limit)
        return None if inner is None else self._shape(grid, width, layers, inner)

    def smaller_than(self, chosen: list[Shape]) -> Iterator[Shape]:
        """Where pins leave only one way to fill the budget: the next steps down from it."""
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
        strain = abs(log(inner / self.family.at(width)[key])) if key else 0
        if key and strain and self.family.brief.original.follows(key):
            strain += 0.15  # Much code for such families, nanoGPT's for one, has only 4 × width.
        if self.family.layers is None:
            usual = GRIDS[0].layers(self.family, width)
            strain += 2 * abs(log(layers / min(max(layers, usual[0]), usual[-1])))
        fill = self.spent(width, layers, inner) / self.limit
        return Shape(width, layers, inner, fill, GRIDS.index(grid), strain)

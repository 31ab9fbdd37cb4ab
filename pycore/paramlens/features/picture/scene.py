"""The geometry of a picture, which the page and the standalone image both draw.

Shapes lie side by side in rows. Gaps are added between them, so areas stay exact.
"""

from math import ceil, sqrt
from typing import NamedTuple

from .shapes import Shape

MOST_CELLS = 4096
MOST_LIT = 64
SMALLEST_CELL = 1.6
FAINTEST_GAP = 0.7
SPECK = 2.5
"""A row lower than this stays a full-width hairline, since a tiny square looks like dirt."""


class Grid(NamedTuple):
    columns: int
    rows: int
    fill: float
    """How much of the step from one cell to the next is cell, along either axis."""

    @property
    def extent(self) -> tuple[float, float]:
        """In steps. The last cell has no gap after it."""
        return self.columns - 1 + self.fill, self.rows - 1 + self.fill


class Mark(NamedTuple):
    shape: Shape
    x: float
    y: float
    width: float
    height: float
    grid: Grid | None = None


class Row(NamedTuple):
    marks: tuple[Mark, ...]
    width: float
    height: float


def row(shapes: list[Shape], scale: float, height: float, gap: float) -> Row:
    """`scale` is the area of one parameter."""
    grids = [_grid(shape, scale, height) for shape in shapes]
    return _placed(shapes, grids, _gaps(shapes, gap), scale, height)


def row_across(shapes: list[Shape], scale: float, width: float, gap: float) -> Row:
    """The row that is exactly `width` wide."""
    gaps = _gaps(shapes, gap)
    rough = scale * sum(shape.size for shape in shapes) / width
    grids = [_grid(shape, scale, 1.3 * rough) for shape in shapes]
    area = sum(_footprint(shape, grid, scale) for shape, grid in zip(shapes, grids, strict=True))
    return _placed(shapes, grids, gaps, scale, area / (width - sum(gaps)))


def slab(shapes: list[Shape], scale: float, width: float, gap: float, thinnest: float) -> Row:
    """Across the whole width or, where that would be a hairline, shorter and thicker."""
    area = scale * sum(shape.size for shape in shapes)
    gap = min(gap, sqrt(area) / 8, width / 4 / len(shapes))
    across = row_across(shapes, scale, width, gap)
    height = min(thinnest, sqrt(area / 2))
    if across.height >= height or height < SPECK:
        return across
    shorter = row(shapes, scale, height, gap)
    return shorter if shorter.width <= width else across


def gaps_in(shapes: list[Shape], gap: float) -> float:
    return sum(_gaps(shapes, gap))


def _gaps(shapes: list[Shape], gap: float) -> list[float]:
    """The gap before each shape. Thin ones get less, or the gaps would outweigh them."""
    total = sum(shape.size for shape in shapes)
    gaps, last = [], None
    for shape in shapes:
        if last is None or 1000 * shape.size < total:
            gaps.append(0.0)
        elif last.block != shape.block:
            gaps.append(2 * gap)
        else:
            eased = gap * min(1, 25 * gap * min(last.size, shape.size) / total)
            gaps.append(eased if eased >= min(gap, FAINTEST_GAP) else 0.0)
        if 1000 * shape.size >= total:
            last = shape
    return gaps


def _placed(
    shapes: list[Shape], grids: list[Grid | None], gaps: list[float], scale: float, height: float
) -> Row:
    marks, x = [], 0.0
    for shape, grid, gap in zip(shapes, grids, gaps, strict=True):
        width = _footprint(shape, grid, scale) / height
        marks.append(Mark(shape, x + gap, 0, width, height, grid))
        x += gap + width
    return Row(tuple(marks), x, height)


def _footprint(shape: Shape, grid: Grid | None, scale: float) -> float:
    if grid is None:
        return scale * shape.size
    across, down = grid.extent
    return scale * shape.size / shape.experts * across * down / grid.fill**2


def _grid(shape: Shape, scale: float, height: float) -> Grid | None:
    """None where experts are too many or too small to draw one by one."""
    experts = shape.experts
    if not 0 < experts <= MOST_CELLS or experts > shape.chosen > MOST_LIT:
        return None
    side = sqrt(scale * shape.size / experts)
    if side < SMALLEST_CELL:
        return None
    step = side + min(max(side / 12, 0.7), 3)
    ideal = height / step

    def misfit(rows: int) -> float:
        return max(rows / ideal, ideal / rows) * (1.6 if experts % rows else 1)

    rows = min(range(1, min(experts, ceil(2 * ideal)) + 1), key=misfit)
    columns = ceil(experts / rows)
    return Grid(columns, ceil(experts / columns), round(side / step, 2))


class Sheet(NamedTuple):
    """The room that a picture has, in the units of its SVG."""

    width: int
    ink: int
    """The area that marks may cover, in all."""
    font: float
    """The largest that text will be, for deciding which labels fit."""


WIDE = Sheet(800, 290_000, 15)
NARROW = Sheet(340, 170_000, 14)


class Cell(NamedTuple):
    """A row, placed. Cells with the same `kind` share one row."""

    key: str
    kind: str
    row: Row
    x: float
    y: float
    focus: str
    """Where a click leads. Ending in a slash, each mark adds its own name."""
    number: int = 1
    """Of its layer, which decides the experts that are lit."""
    stretch: float = 1
    """Less than 1 for the last of some cells that each stand for several layers."""


class Caption(NamedTuple):
    text: str
    x: float
    y: float


class Link(NamedTuple):
    text: str
    figure: str
    part: str
    focus: str
    note: str = ""


class Band(NamedTuple):
    """A heading, with its marks below it."""

    key: str
    heading: Link
    links: list[Link]
    cells: list[Cell]
    captions: list[Caption]
    height: float


class Scene(NamedTuple):
    sheet: Sheet
    scale: float
    """The area of one parameter, the same in every band."""
    bands: list[Band]

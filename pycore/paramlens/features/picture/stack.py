"""A stack of layers as rows, in as many columns as give a good height."""

from math import ceil, log, sqrt

from ...numerals import exact
from ...render.svg import text_width
from .geometry import Row, gaps_in, row, row_across, slab
from .scene import Caption, Cell, Sheet
from .shapes import Routing, Shape, shapes_of, side_of
from .structure import DEEPEST, Layer, Stage, size_of

GUTTER = 12
FLATTEST = 24
"""Longer than this for its height, a layer gives up its true proportions."""
ASPECT_OF_EXPERTS = 4.5
THINNEST = 7
LOWEST_PILE = 16
CELLS_WHEN_GROUPED = 100


class Stack:
    def __init__(self, stage: Stage, routing: Routing, sheet: Sheet) -> None:
        self.stage, self.sheet = stage, sheet
        self.per_cell = _layers_per_cell(stage.depth)
        self._cells = -(-stage.depth // self.per_cell)
        kinds = {id(layer): layer for layer, _ in stage.runs}
        self._shapes = {kind: _shapes(layer, routing) for kind, layer in kinds.items()}
        self._sizes = {kind: size_of(layer) * self.per_cell for kind, layer in kinds.items()}
        self._largest = max(kinds, key=self._sizes.__getitem__)
        self._size = self._sizes[self._largest]
        aspect = self._size / side_of(kinds[self._largest]) ** 2
        gridded = any(shape.experts for shape in self._shapes[self._largest])
        self._is_true = 2 <= aspect <= FLATTEST and not gridded
        self._aspect = aspect if self._is_true else ASPECT_OF_EXPERTS if gridded else 12

    def true_scale(self, near: float) -> float:
        """A scale close to `near` at which square matrices are squares and the columns are full."""
        near *= 0.88  # Gaps take the rest.
        width = self._column_width(self._columns(near))
        net = width - gaps_in(self._shapes[self._largest], self._gap(near, width))
        scale = net * net / self._aspect / self._size
        return scale if self._is_true and 0.5 < scale / near < 1.6 else near

    def placed(self, scale: float, top: float) -> tuple[list[Cell], list[Caption], float]:
        """The cells, the columns' captions, and where the stack ends."""
        stage, columns = self.stage, self._columns(scale)
        rows = self._rows(scale, self._column_width(columns))
        height = rows[self._largest].height
        step = max(r.width for r in rows.values()) + self._gutter(columns)
        firsts = range(1, stage.depth + 1, self.per_cell)
        kinds = [id(stage.layer(first)) for first in firsts]
        between = min(max(height / 6, 1), height / 3, 7)
        places = _columned([rows[kind].height + between for kind in kinds], columns)

        tops = [first for first, (_, y) in zip(firsts, places, strict=True) if not y]
        captions = self._captions(tops, step, top) if height >= 4 or not stage.numbered else []
        top += 1.35 * self.sheet.font if captions else 0
        cells = [
            Cell(
                f"{stage.key}/{index + 1}",
                f"{stage.key}/{list(rows).index(kind)}",
                rows[kind],
                column * step,
                top + y,
                f"{stage.key}/{first}",
                first,
                min(1, (stage.depth + 1 - first) / self.per_cell),
            )
            for index, (first, kind, (column, y)) in enumerate(
                zip(firsts, kinds, places, strict=True)
            )
        ]
        return cells, captions, max(cell.y + cell.row.height for cell in cells)

    def _rows(self, scale: float, width: float) -> dict[int, Row]:
        """Layers of a similar size share a height. A far smaller one lies flat between them."""
        gap, each = self._gap(scale, width), scale * self.per_cell
        height = row_across(self._shapes[self._largest], each, width, gap).height
        natural = sqrt(scale * self._size / self._aspect)
        if height < 0.6 * natural:  # Too few layers, or too small, to fill the width.
            height = natural
        rows = {}
        for kind, shapes in self._shapes.items():
            if 3 * self._sizes[kind] < self._size:
                rows[kind] = slab(shapes, each, width, gap, min(THINNEST, height))
            elif (level := row(shapes, each, height, gap)).width <= width + 1e-6:
                rows[kind] = level
            else:
                rows[kind] = row_across(shapes, each, width, gap)
        return rows

    def _columns(self, scale: float) -> int:
        height = sqrt(scale * self._size / self._aspect)
        ideal = self.sheet.width / (height * self._aspect)
        # Very thin layers are piled up, rather than strung out into a dotted line.
        ideal = min(ideal, self._cells / ceil(LOWEST_PILE / height))

        def misfit(columns: int) -> float:
            empty = -self._cells % columns
            return abs(log(columns / ideal)) + (0.12 + empty / self._cells if empty else 0)

        most = min(self._cells, self.sheet.width // 20)
        full = {ceil(self._cells / ceil(self._cells / n)) for n in range(1, most + 1)}
        return min(full, key=misfit)

    def _gutter(self, columns: int) -> float:
        return min(GUTTER, self.sheet.width / columns / 10)

    def _column_width(self, columns: int) -> float:
        return (self.sheet.width - (columns - 1) * self._gutter(columns)) / columns

    def _gap(self, scale: float, width: float) -> float:
        return min(1.5, sqrt(scale * self._size / self._aspect) / 14, width / 100)

    def _captions(self, tops: list[int], step: float, top: float) -> list[Caption]:
        """`tops` holds the number of the first layer in each column."""
        stage, font = self.stage, self.sheet.font
        y = top + 0.9 * font
        if not stage.numbered:
            times = f"{exact(stage.depth)} times" if stage.depth > 1 else "once"
            return [Caption(f"{stage.title}, {times}", 0, y)]
        lasts = [first - 1 for first in tops[1:]] + [stage.depth]
        texts = [
            exact(first) if first == last else f"{exact(first)}–{exact(last)}"
            for first, last in zip(tops, lasts, strict=True)
        ]
        if stage.depth == 1 or any(text_width(text, font) > step - 4 for text in texts):
            return []
        named = f"{stage.title}{'s' * (lasts[0] > 1)} {texts[0]}"
        texts[0] = named if text_width(named, font) <= step - 4 else texts[0]
        return [Caption(text, column * step, y) for column, text in enumerate(texts)]


def _layers_per_cell(depth: int) -> int:
    """Layers too many to draw one by one are drawn a round number at a time."""
    if depth <= DEEPEST:
        return 1
    least = -(-depth // CELLS_WHEN_GROUPED)
    unit: int = 10 ** (len(str(least)) - 1)
    return next(n * unit for n in (1, 2, 5, 10) if n * unit >= least)


def _columned(heights: list[float], columns: int) -> list[tuple[int, float]]:
    """Each cell's column and its distance down it, with the columns as level as can be."""
    limit = sum(heights) / columns
    while True:
        places, column, y = [], 0, 0.0
        for height in heights:
            if y and y + height > limit * 1.0001:
                column, y = column + 1, 0.0
            places.append((column, y))
            y += height
        if column < columns:
            return places
        limit += max(heights) / 4


def _shapes(layer: Layer, routing: Routing) -> list[Shape]:
    return [shape for block in layer for shape in shapes_of(block, routing, whole_experts=True)]

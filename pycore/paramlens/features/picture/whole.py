"""The whole model at one scale: a band for each section, from its input down to its head."""

from itertools import groupby
from math import ceil, log, sqrt

from ...model.inventory import Inventory
from ...model.layers import Section
from ...numerals import exact, percent, short, times
from ...render.svg import text_width
from .focus import Focus, first_with
from .scene import Band, Caption, Cell, Link, Row, Scene, Sheet, gaps_in, row, row_across, slab
from .shapes import Routing, Shape, shapes_of, side_of
from .structure import DEEPEST, SECTIONS, WITHOUT_LAYERS, Block, Layer, Piece, Stage, size_of

GUTTER = 12
MAX_ASPECT = 24
"""Above this aspect ratio, a layer is not drawn in its true proportions."""
ASPECT_OF_EXPERTS = 4.5
THINNEST_LAYER = 7
LOWEST_PILE = 16
CELLS_WHEN_GROUPED = 100
GAP = 2
BETWEEN_STAGES = 6
THINNEST = 16
MOST_LINKS = 4
MANY_EXPERTS, INK_FOR_MANY_EXPERTS = 4000, 0.5
"""The gaps between so many cells would stretch the picture past one screen."""


class Stack:
    """A stack of layers as rows, in as many columns as give a good height."""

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
        self._keeps_proportions = 2 <= aspect <= MAX_ASPECT and not gridded
        self._aspect = aspect if self._keeps_proportions else ASPECT_OF_EXPERTS if gridded else 12

    def true_scale(self, near: float) -> float:
        """A scale close to `near` at which square matrices are squares and the columns are full."""
        near *= 0.88  # Gaps take the rest.
        width = self._column_width(self._columns(near))
        net = width - gaps_in(self._shapes[self._largest], self._gap(near, width))
        scale = net * net / self._aspect / self._size
        return scale if self._keeps_proportions and 0.5 < scale / near < 1.6 else near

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
                rows[kind] = slab(shapes, each, width, gap, min(THINNEST_LAYER, height))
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


def whole_scene(inventory: Inventory, stages: list[Stage], sheet: Sheet) -> Scene:
    tied = inventory.head_reuses
    routing = inventory.routing
    # An outline takes as much room as a table, so tying leaves everything else where it is.
    scale = sheet.ink / max(inventory.total + (tied.total if tied else 0), 1)
    if routing and routing[1] * max(stage.depth for stage in stages) > MANY_EXPERTS:
        scale *= INK_FOR_MANY_EXPERTS
    stacks = {stage.key: Stack(stage, routing, sheet) for stage in stages if stage.stacked}
    if stacks:
        scale = max(stacks.values(), key=lambda stack: stack.stage.total).true_scale(scale)

    bands = []
    for section, group in groupby(stages, key=lambda stage: stage.section):
        members = list(group)
        cells: list[Cell] = []
        captions: list[Caption] = []
        bottom = 0.0
        for stage in members:
            top = bottom + BETWEEN_STAGES if bottom >= 1 else bottom
            if stage.stacked:
                more, labels, bottom = stacks[stage.key].placed(scale, top)
                cells += more
                captions += labels
            else:
                shapes = shapes_of(stage.layer(1)[0], routing, whole_experts=False)
                row = slab(shapes, scale, sheet.width, GAP, THINNEST)
                cells.append(Cell(stage.key, stage.key, row, 0, top, f"{stage.key}/"))
                bottom = top + row.height
        heading = _heading(section, members, stacks, inventory)
        bands.append(Band(section, heading, _links(members), cells, captions, bottom))
    if tied:
        at = sum(band.key not in ("head", "unclassified") for band in bands)
        own = bands.pop(at) if any(band.key == "head" for band in bands) else None
        table = Piece(tied.name, tied)
        note = "no new parameters"
        shape = Shape(tied.name, table, tied.total, "The token table, reused", note, "outline")
        bands.insert(at, _tied_head(own, slab([shape], scale, sheet.width, 0, THINNEST), stages))
    return Scene(sheet, scale, bands)


def _tied_head(own: Band | None, row: Row, stages: list[Stage]) -> Band:
    """The outline of the token table, below any tensors that the head does have."""
    name = row.marks[0].shape.key
    path = next(focus.path for stage in stages if (focus := first_with(stage, name)))
    link = Link("Tied table", times(*row.marks[0].shape.piece.tensor.shape), "head", path)
    band = own or Band("head", Link(SECTIONS["head"], "shared", "head", path), [], [], [], 0)
    top = band.height + BETWEEN_STAGES if band.height >= 1 else band.height
    cells = [*band.cells, Cell("tied" if own else "head", "tied", row, 0, top, path)]
    return band._replace(links=[*band.links, link], cells=cells, height=top + row.height)


def _heading(
    section: Section, members: list[Stage], stacks: dict[str, Stack], inventory: Inventory
) -> Link:
    total = sum(stage.total for stage in members)
    main = max(members, key=lambda stage: (stage.stacked, stage.total))
    title, notes = SECTIONS[section], []
    if main.stacked and main.numbered:
        counted = (s for s in members if s.numbered and s.title not in ("Merger", "Shared block"))
        depth = sum(stage.depth for stage in counted) or main.depth
        layers = f"{exact(depth)} layer{'s' * (depth > 1)}"
        title = layers if section == "layers" else f"{title}, {layers}"
    if section == "layers" and not main.stacked:
        title = "No layers" if main.title == "Final norm" else "Other"
    if main.stacked and not main.numbered:
        notes.append("grouped by kind, not in order")
    if main.stacked and (several := stacks[main.key].per_cell) > 1:
        notes.append(f"each row is {exact(several)} layers")
    parts = {block.part for stage in members for layer, _ in stage.runs for block in layer}
    part = section if section in WITHOUT_LAYERS else "towers" * (parts == {"towers"})
    figure = f"{short(total)} · {percent(total, inventory.total)}"
    return Link(title, figure, part, Focus(main).path, "; ".join(notes))


def _links(members: list[Stage]) -> list[Link]:
    """These serve as the colour legend, and as keyboard targets."""
    links = []
    for stage in members:
        block = stage.layer(1)[0]
        if stage.numbered and stage.title != "Layer":
            links.append(Link(f"{stage.title}s", short(stage.total), block.part, Focus(stage).path))
        elif stage.stacked:
            links += _block_links(stage)
        elif stage.key == stage.section:
            tables = [piece for piece in block.pieces if len(piece.tensor.shape) > 1]
            links += [
                Link(p.label, times(*p.tensor.shape), p.part, Focus(stage, 1, block, p).path)
                for p in tables[:MOST_LINKS]
            ]
        else:
            links.append(Link(stage.title, short(stage.total), block.part, stage.key))
    return links


def _block_links(stage: Stage) -> list[Link]:
    totals: dict[str, int] = {}
    firsts: dict[str, tuple[Block, str]] = {}
    number = 1
    for layer, repeats in stage.runs:
        for block in layer:
            totals[block.key] = totals.get(block.key, 0) + block.size_of_part * repeats
            if block.key not in firsts:
                firsts[block.key] = block, Focus(stage, number, block).path
        number += repeats
    return [
        Link(block.title, short(totals[block.key]), block.part, path)
        for block, path in sorted(firsts.values(), key=lambda first: first[0].place)
    ]

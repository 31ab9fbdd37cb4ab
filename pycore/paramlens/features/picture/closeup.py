"""One layer, one block or one loose stage, enlarged: a band for each block, at one scale."""

from math import sqrt

from ...numerals import percent, short, times
from .focus import Focus
from .heads import heads_in
from .scene import Band, Caption, Cell, Link, Row, Scene, Sheet, gaps_in, row, slab
from .shapes import Routing, Shape, shapes_of, side_of
from .structure import Block, Piece, size_of

GAP = 3
LEGIBLE = 56
"""A row this high can hold a name and a shape."""
TALLEST = 250
SHARE_OF_INK = 0.6


def closeup_scene(focus: Focus, routing: Routing, sheet: Sheet) -> Scene:
    blocks = (focus.block,) if focus.block else focus.layer
    groups = [shapes_of(block, routing, whole_experts=not focus.block) for block in blocks]
    groups = [[shape._replace(heads=heads_in(shape)) for shape in shapes] for shapes in groups]
    side = side_of(focus.layer)
    most = SHARE_OF_INK * sheet.ink / size_of(blocks)
    scale, height = _true_to_shape(groups, side, most, sheet.width) or (0.7 * most, 0)

    bands = []
    for block, shapes in zip(blocks, groups, strict=True):
        here = focus._replace(block=block, piece=None)
        folder = f"{here._replace(block=None).path}/"
        cells: list[Cell] = []
        captions, top = [], 0.0
        for line in _lines(shapes, scale, height, sheet.width):
            grids = [mark.shape for mark in line.marks if mark.shape.experts]
            if focus.block and grids:  # Text inside a grid would hide its cells.
                captions.append(Caption(grids[0].name, 0, top + 1.1 * sheet.font))
                top += 1.55 * sheet.font
            key = f"{block.key}/{len(cells)}" if cells else block.key
            cells.append(Cell(key, key, line, 0, top, folder, focus.number))
            top += line.height + GAP
        figure = short(block.size_of_part)
        if focus.stage.stacked:
            figure += f" · {percent(block.size_of_part, size_of(focus.layer))} of the layer"
        heading = Link(block.title, figure, block.part, here.path)
        bands.append(Band(block.key, heading, _links(focus, block), cells, captions, top - GAP))
    return Scene(sheet, scale, bands)


def _true_to_shape(
    groups: list[list[Shape]], side: int, most: float, width: int
) -> tuple[float, float] | None:
    """The scale and row height that keep matrices' proportions; None if that is illegible."""
    if any(shape.experts for shapes in groups for shape in shapes):
        return None
    in_one_row = min(
        max(width - gaps_in(shapes, GAP), 0) * side / sum(shape.size for shape in shapes)
        for shapes in groups
    )
    wrapped = 0.95 * width * side / max(shape.size for shapes in groups for shape in shapes)
    unit = in_one_row if in_one_row * side >= LEGIBLE else wrapped
    unit = min(unit, sqrt(most), TALLEST / side)
    return (unit * unit, unit * side) if unit * side >= 0.7 * LEGIBLE else None


def _lines(shapes: list[Shape], scale: float, height: float, width: int) -> list[Row]:
    """Rows of `height`, wrapped like text. Without one, each is as high as it has to be."""
    if scale * sum(shape.size for shape in shapes) < height:
        height = 0  # Slivers alone lie flat, or they would leave a tall blank.
    lines: list[list[Shape]] = [[]]
    for shape in shapes:
        line = lines[-1]
        if height:
            full = line and row([*line, shape], scale, height, GAP).width > width + 1e-6
        else:
            full = _is_stacked(shape) and any(map(_is_stacked, line))
        if full:
            lines.append([])
        lines[-1].append(shape)
    if height:
        return [row(line, scale, height, GAP) for line in lines]
    return [slab(line, scale, width, GAP, LEGIBLE) for line in lines]


def _is_stacked(shape: Shape) -> bool:
    """One matrix for each expert."""
    return bool(shape.experts) and "bias" not in shape.key


def _links(focus: Focus, block: Block) -> list[Link]:
    """A button for every tensor, so that a sliver is as easy to pick as a slab.

    In a whole layer, a block's slivers share one, which opens the block.
    """
    here = focus._replace(block=block, piece=None)
    in_layer = focus.stage.stacked and not focus.block
    slivers = [p for p in block.pieces if in_layer and len(p.tensor.shape) < 2]
    links = [
        Link(p.label, times(*p.tensor.shape), p.part, here._replace(piece=p).path)
        for p in block.pieces
        if p not in slivers or len(slivers) == 1
    ]
    if len(slivers) > 1:
        size = short(sum(piece.size for piece in slivers))
        links.append(Link(_kind_of(slivers), size, "rest", here.path))
    return links


def _kind_of(slivers: list[Piece]) -> str:
    kinds = {"norms" if "norm" in p.key else "biases" if "bias" in p.key else "" for p in slivers}
    return "Small tensors" if "" in kinds else " and ".join(sorted(kinds)[::-1]).capitalize()

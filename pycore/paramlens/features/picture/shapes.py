"""What is drawn for each tensor, before it has a place: a rectangle, or a grid of experts."""

from typing import NamedTuple

from ...numerals import times
from .structure import Block, Piece

Routing = tuple[int, int] | None


class Shape(NamedTuple):
    key: str
    piece: Piece
    size: int
    """In parameters."""
    name: str
    note: str = ""
    tone: str = ""
    """`pale` sets attention apart in a tower, which has one colour; `outline` is a tied head."""
    experts: int = 0
    chosen: int = 0
    block: str = ""
    heads: int = 0
    """In a close-up: how many heads lie side by side in it."""


def shapes_of(block: Block, routing: Routing, *, whole_experts: bool) -> list[Shape]:
    """With `whole_experts`, an expert's matrices make one cell of a single grid."""
    shapes: list[Shape] = []
    grid = None
    for piece in block.pieces:
        tensor = piece.tensor
        tone = "pale" if tensor.role == "tower" and block.key in ("attention", "cross") else ""
        note = times(*tensor.shape)
        shape = Shape(piece.key, piece, piece.size, _name(piece), note, tone, block=block.key)
        chosen, experts = routing or (piece.copies, piece.copies)
        if tensor.role != "experts" or experts < 2 or piece.size % experts:
            shapes += _unfused(shape)
        elif not whole_experts:
            shapes.append(shape._replace(experts=experts, chosen=chosen))
        elif grid is None:
            grid = len(shapes)
            shapes.append(shape._replace(key="experts", experts=experts, chosen=chosen))
        else:
            shapes[grid] = shapes[grid]._replace(size=shapes[grid].size + piece.size)
    return shapes


def side_of(blocks: tuple[Block, ...]) -> int:
    """The model's width, as far as shapes tell it: the size that most of the weights share."""
    sizes: dict[int, int] = {}
    for piece in (piece for block in blocks for piece in block.pieces):
        for size in set(piece.tensor.shape[-2:]):
            sizes[size] = sizes.get(size, 0) + piece.size
    return min(sizes, key=lambda size: (-sizes[size], size), default=1)


def _name(piece: Piece) -> str:
    name = piece.label.rpartition(": ")[2].removesuffix(" matrix").removesuffix(" matrices")
    return name if name == piece.key else name[:1].upper() + name[1:]


def _unfused(shape: Shape) -> list[Shape]:
    """One matrix that makes queries, keys and values is drawn as those three."""
    tensor = shape.piece.tensor
    if not (tensor.origin and tensor.origin[0].fused and shape.piece.site.kind == "matrix"):
        return [shape]
    (spec, values), width = tensor.origin, tensor.shape[0]
    sizes = ((name, values[size]) for name, size in spec.fused)
    return [
        shape._replace(
            key=f"{shape.key}#{name}", size=width * size, name=name, note=times(width, size)
        )
        for name, size in sizes
    ]

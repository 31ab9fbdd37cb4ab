"""The names that fit inside a row's rectangles."""

from typing import NamedTuple

from ...render.svg import text_width
from .geometry import Mark
from .scene import Cell

_ATTENDS = ("attention", "cross")
_BY_INITIAL = ("Query", "Key", "Value", "Output")


class Label(NamedTuple):
    mark: Mark
    text: str
    kind: str
    """`name`, or `shape` for the line below it."""
    x: float
    y: float


def labels_in(cell: Cell, font: float) -> list[Label]:
    def fits(words: str, mark: Mark) -> bool:
        return text_width(words, font, bold=True) <= mark.width * cell.stretch - 0.1 * font

    if cell.row.height < font:
        return []
    marks = [mark for mark in cell.row.marks if not mark.shape.experts]
    attention = [m for m in marks if m.shape.name in _BY_INITIAL and m.shape.block in _ATTENDS]
    initials = sum(fits(mark.shape.name, mark) for mark in attention) < 2 < len(attention)
    labels, named = [], 0.0
    for mark in marks:
        shape = mark.shape
        short = mark in attention and (initials or not fits(shape.name, mark))
        name = shape.name[0] if short else shape.name
        if not fits(name, mark):
            continue
        named += mark.width
        x, y = cell.x + (mark.x + mark.width / 2) * cell.stretch, cell.y + mark.height / 2
        if mark.height >= 2.8 * font and fits(shape.note, mark):
            labels.append(Label(mark, name, "name", x, y - 0.25 * font))
            labels.append(Label(mark, shape.note, "shape", x, y + 0.9 * font))
        else:
            labels.append(Label(mark, name, "name", x, y + 0.3 * font))
    # In a stack, one name among many blanks looks like a mistake.
    return labels if cell.focus.endswith("/") or 2 * named > cell.row.width else []

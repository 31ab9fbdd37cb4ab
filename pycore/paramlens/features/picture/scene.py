"""A picture, laid out. The page and the standalone image both draw from this."""

from typing import NamedTuple

from .geometry import Row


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

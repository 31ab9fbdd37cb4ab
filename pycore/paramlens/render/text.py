"""Bars and columns. Written by hand because a terminal library would double the start-up time."""

import os
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, TextIO

from ..model.inventory import Inventory
from ..model.parts import parts
from .palette import PALETTE
from .streams import ESCAPE

PIPED_WIDTH = 100
PLAIN_FILLS = dict(zip(PALETTE, "EASFHT.?", strict=True))
CUBE_LEVELS = (0, 95, 135, 175, 215, 255)


class Screen(NamedTuple):
    colour: bool
    width: int

    @classmethod
    def of(cls, stream: TextIO) -> "Screen":
        if not stream.isatty():
            return cls(colour=False, width=PIPED_WIDTH)
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        import shutil  # Slow to import, and a pipe has no need of it.

        return cls(colour, min(shutil.get_terminal_size().columns, PIPED_WIDTH))

    def bold(self, text: str) -> str:
        return self._styled("1", text)

    def dim(self, text: str) -> str:
        return self._styled("2", text)

    def fill(self, key: str, cells: int = 1) -> str:
        """Cells in a part's colour or, without colour, its letter."""
        if not self.colour:
            return PLAIN_FILLS[key] * cells
        return self._styled(f"38;5;{_nearest_of_256(PALETTE[key].light)}", "█" * cells)

    def bar(self, inventory: Inventory, cells: int) -> str:
        found = parts(inventory)
        running = accumulate((part.total for part in found), initial=0)
        edges = pairwise(round(cells * before / inventory.total) for before in running)
        return "".join(self.fill(p.key, b - a) for p, (a, b) in zip(found, edges, strict=True))

    def _styled(self, code: str, text: str) -> str:
        return f"{ESCAPE}[{code}m{text}{ESCAPE}[0m" if self.colour and text else text


def columns(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Rows as lines. `alignments` has a "<" or ">" for each column."""
    widths = [max(map(visible_length, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, alignment: str) -> str:
        gap = " " * (width - visible_length(cell))
        return cell + gap if alignment == "<" else gap + cell

    return ["  ".join(map(padded, row, widths, alignments)).rstrip() for row in rows]


def visible_length(text: str) -> int:
    return len(re.sub(rf"{ESCAPE}\[[\d;]*m", "", text))


def _nearest_of_256(colour: str) -> int:
    """Nearly every terminal has the 256-colour cube; not all have true colour."""
    red, green, blue = (
        min(range(6), key=lambda level: abs(CUBE_LEVELS[level] - channel))
        for channel in bytes.fromhex(colour[1:])
    )
    return 16 + 36 * red + 6 * green + blue

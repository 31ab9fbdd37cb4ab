"""Grids of experts as SVG paths, in steps of one cell. Dashes make the cells of each line."""

from functools import lru_cache
from zlib import crc32

from .geometry import Grid

PATTERNS = 29
"""Layers take turns among this many picks of experts, which compress as if there were no more."""


def all_cells(grid: Grid, experts: int) -> str:
    starts = range(0, experts, grid.columns)
    return "".join(f"M0 {n}h{min(grid.columns, experts - at)}" for n, at in enumerate(starts))


def lit_cells(grid: Grid, experts: int, chosen: int, layer: int) -> str:
    return _picks(grid.columns, experts, chosen, layer % PATTERNS)


@lru_cache(maxsize=64)
def _picks(columns: int, experts: int, chosen: int, pattern: int) -> str:
    """Scattered, and the same on every run. Real picks differ from token to token."""
    picked: set[int] = set()
    state = crc32(bytes([pattern]))
    while len(picked) < chosen:
        state = (state * 1_103_515_245 + 12_345) % 2**31
        picked.add((state >> 8) % experts)
    return "".join(f"M{n % columns} {n // columns}h1" for n in sorted(picked))

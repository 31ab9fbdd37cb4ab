"""Which kind of layer stands where, at any depth, without a list as long as the model."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Pattern(NamedTuple):
    """`start` once, then `cycle` for ever."""

    start: tuple[Hashable, ...]
    cycle: tuple[Hashable, ...]

    @classmethod
    def of(cls, kinds: Sequence[Hashable]) -> "Pattern":
        """The shortest pattern that begins with `kinds`, so that adding layers carries it on.

        A cycle counts if it is seen twice and covers three quarters of the list; failing that,
        the whole list repeats, which keeps the proportions of an irregular model.
        """
        backwards = kinds[::-1]
        best_start, best_period = 0, len(kinds)
        borders = [0] * len(kinds)  # Knuth–Morris–Pratt: each tail's period, in one pass.
        for index in range(1, len(kinds)):
            border = borders[index - 1]
            while border and backwards[index] != backwards[border]:
                border = borders[border - 1]
            borders[index] = border + (backwards[index] == backwards[border])
            tail = index + 1
            start, period = len(kinds) - tail, tail - borders[index]
            if tail >= max(2 * period, 3 * start) and start + period <= best_start + best_period:
                best_start, best_period = start, period
        # A config with no layers has an empty list; layers added to it are of no known kind.
        cycle = tuple(kinds[best_start : best_start + best_period]) or (None,)
        return cls(tuple(kinds[:best_start]), cycle)

    def among(self, layers: int, *kinds: Hashable) -> int:
        """How many of the first `layers` layers are of one of these kinds."""
        cycles, rest = divmod(max(layers - len(self.start), 0), len(self.cycle))
        once = self.start[:layers] + self.cycle[:rest]
        return sum(cycles * self.cycle.count(kind) + once.count(kind) for kind in kinds)

    def at(self, layer: int) -> Hashable:
        if layer < len(self.start):
            return self.start[layer]
        return self.cycle[(layer - len(self.start)) % len(self.cycle)]

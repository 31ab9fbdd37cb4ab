"""Which kind of layer stands where, at any depth. A set of layers is a bit mask."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from . import fields as f
from .config import Config
from .expressions import Expr
from .registry import Names

Entry = TypeVar("Entry")
LayerRule = Callable[[int], int]
"""From a model's depth to a set of its layers."""
LONGEST_PATTERN = 10_000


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

    def rule(self, kind: Hashable) -> LayerRule:
        """The layers of one kind."""
        start, cycle = (mask_of([each == kind for each in part]) for part in self)
        skipped, period = len(self.start), len(self.cycle)
        return lambda depth: (start | _repeated(cycle, period, depth) << skipped) & first(depth)

    def layers(self, kind: Hashable) -> Expr[int]:
        return layers_where(self.rule(kind))

    def has(self, kind: Hashable) -> bool:
        return kind in self.start or kind in self.cycle

    def at(self, layer: int) -> Hashable:
        if layer < len(self.start):
            return self.start[layer]
        return self.cycle[(layer - len(self.start)) % len(self.cycle)]


def layers_where(rule: LayerRule) -> Expr[int]:
    return Expr(rule, f.layers)


def mask_of(flags: Sequence[object]) -> int:
    return int("0" + "".join("1" if flag else "0" for flag in reversed(flags)), 2)


def first(count: int) -> int:
    return (1 << max(count, 0)) - 1


def every(period: int, start: int | None = None) -> LayerRule:
    """One layer in each `period`, from the index `start`; by default, the last of each."""
    offset = period - 1 if start is None else start
    return lambda depth: _repeated(1, period, depth - offset) << min(offset, depth)


def all_but(rule: LayerRule) -> LayerRule:
    return lambda depth: ~rule(depth) & first(depth)


def from_layer(index: int) -> LayerRule:
    return all_but(lambda depth: first(min(index, depth)))


def listed(indices: Iterable[int], depth: int) -> LayerRule:
    """The layers with these indices. Past `depth`, the list's period goes on."""
    chosen = {index for index in indices if 0 <= index < depth}
    if depth <= LONGEST_PATTERN:
        return Pattern.of([index in chosen for index in range(depth)]).rule(True)
    bits = bytearray(max(chosen, default=0) // 8 + 1)
    for index in chosen:
        bits[index // 8] |= 1 << index % 8
    return lambda layers: _repeated(int.from_bytes(bits, "little"), depth, layers)


def depth_of(config: Config) -> int:
    return config.size("num_hidden_layers", low=0)


def each_layer(config: Config, name: str, entries: Sequence[Entry] | None) -> list[Entry]:
    """The `entries` of the key `name`, or none. Any past the last layer are prediction layers'."""
    if entries is None:
        return []
    depth = depth_of(config)
    if len(entries) < depth:
        config.reject(name, f"must cover all {depth} layers")
    return list(entries[:depth])


def listed_kinds(config: Config, names: Names, kinds: Mapping[str, str]) -> Pattern | None:
    """The pattern in a list with a word for each layer; None if there is no list."""
    depth, words = depth_of(config), config.texts(names, kinds)
    if words is None:
        return None
    if len(words) < depth:
        config.reject(config.find(names) or "", f"must name all {depth} layers")
    return Pattern.of([kinds[word] for word in words or list(kinds)[:1]])


def _repeated(unit: int, period: int, depth: int) -> int:
    while period < depth:
        unit |= unit << period
        period *= 2
    return unit & first(depth)

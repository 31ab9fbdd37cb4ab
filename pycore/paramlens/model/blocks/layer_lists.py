"""Lists in a config that describe its layers: an entry for each, or the indices of some."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from ..config import Config
from ..pattern import Pattern

Entry = TypeVar("Entry")
Among = Callable[[int], int]
"""How many of the first so many layers are picked."""
LONGEST_PATTERN = 10_000


def depth_of(config: Config, default: int) -> int:
    return config.size("num_hidden_layers", default, low=0)


def listed_among(indices: Iterable[int], depth: int) -> Among:
    """How many of the first so many layers are listed. Past `depth`, the list's period goes on."""
    listed = {index for index in indices if 0 <= index < depth}
    if depth > LONGEST_PATTERN:
        ordered = sorted(listed)
        return lambda n: n // depth * len(ordered) + bisect_left(ordered, n % depth)
    pattern = Pattern.of([index in listed for index in range(depth)])
    return lambda n: pattern.among(n, True)


def each_layer(
    config: Config, name: str, entries: Sequence[Entry] | None, default_depth: int
) -> list[Entry]:
    """The `entries` of the key `name`, or none. Any past the last layer are prediction layers'."""
    if entries is None:
        return []
    depth = depth_of(config, default_depth)
    if len(entries) < depth:
        config.reject(name, f"must cover all {depth} layers")
    return list(entries[:depth])

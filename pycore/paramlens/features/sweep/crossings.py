"""The exact values at which one part overtakes another, or the tables pass half.

Counts may be straight, curved or stepped in a setting, so nothing is interpolated. An interval
is bisected until it is shown to hold no change of lead, or its ends are adjacent.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model.inventory import Inventory
from ...model.layers import Role
from ...model.parts import GROUPS, TABLES, total_of
from .sweep import Curve

MIN_PROBED_INTERVAL = 12
"""In a shorter interval, trying every value is as cheap as probing."""
MAX_BISECTIONS = 50_000

Signs = dict[Role, int]
"""Defines the margin between two sides: +1 for each role of one, −1 for the other's."""


class Crossing(NamedTuple):
    value: int
    """The first valid value at which `ahead` is the larger."""
    ahead: str
    behind: str
    """Two parts, or "tables" (embeddings and head) and "body" (all else), which wins a tie."""
    inventory: Inventory

    @property
    def is_half(self) -> bool:
        return "tables" in (self.ahead, self.behind)


def crossings(curve: Curve) -> list[Crossing]:
    """Every change of lead as the setting grows, in order. Parts that start level have no lead."""
    points = curve.points()
    present = [key for key in GROUPS if any(total_of(at, key) for _, at in points)]
    body = [key for key in present if key not in TABLES]
    contests = {("tables", "body"): _signs(list(TABLES), body)}
    contests |= {(a, b): _signs([a], [b]) for a, b in combinations(present, 2)}
    at = cache(lambda index: curve.at(curve.values[index]))
    found = []
    for (one, other), signs in contests.items():
        leader = None
        for index, inventory in _bisect(curve, at, signs):
            margin = _margin(inventory, signs)
            if margin or one == "tables":
                ahead, behind = (one, other) if margin > 0 else (other, one)
                if leader == behind:
                    found.append(Crossing(curve.values[index], ahead, behind, inventory))
                leader = ahead
    return sorted(found, key=lambda crossing: crossing.value)


def _signs(one: list[str], other: list[str]) -> Signs:
    sides = ((1, one), (-1, other))
    return {role: sign for sign, keys in sides for key in keys for role in GROUPS[key][1]}


def _margin(inventory: Inventory, signs: Signs) -> int:
    return sum(sign * inventory.roles[role] for role, sign in signs.items())


def _bisect(
    curve: Curve, at: Callable[[int], Inventory | None], signs: Signs
) -> Iterator[tuple[int, Inventory]]:
    """Indices, in order, such that the margin changes sign only between adjacent values."""
    last = len(curve.values) - 1
    low, *waiting = sorted({0, last, *(curve.values.index(n) for n in curve.stops)})
    margins = [_margin(inventory, signs) for inventory in map(at, (low, *waiting)) if inventory]
    one_sign = len({(margin > 0) - (margin < 0) for margin in margins}) == 1
    if one_sign and at(low) and _keeps_sign(at, signs, low, last):
        return
    waiting.reverse()
    for _ in range(MAX_BISECTIONS):
        if waiting and waiting[-1] - low > 1 and not _keeps_sign(at, signs, low, waiting[-1]):
            waiting.append((low + waiting[-1]) // 2)
            continue
        if inventory := at(low):
            yield low, inventory
        if not waiting:
            return
        low = waiting.pop()
    message = "Two parts run too close to find every crossing in this range. Try a narrower one."
    raise ModelError(Problem(curve.setting.key, message))


def _keeps_sign(at: Callable[[int], Inventory | None], signs: Signs, low: int, high: int) -> bool:
    first, last = at(low), at(high)
    if not (first and last):
        return first is last and high - low > MIN_PROBED_INTERVAL
    # Each role is monotonic, so its values at the ends bound it.
    ends = [(sign * first.roles[role], sign * last.roles[role]) for role, sign in signs.items()]
    if sum(map(min, ends)) > 0 or sum(map(max, ends)) < 0 or all(a == b for a, b in ends):
        return True
    # Those bounds are too loose when both sides grow together, so test for a quadratic.
    before, after = _margin(first, signs), _margin(last, signs)
    if high - low < MIN_PROBED_INTERVAL or not (before * after > 0 or before == after):
        return False
    middle = (low + high) // 2
    indices = (low, low + 1, middle, middle + 1, high - 1, high)
    probes = [inventory for index in indices if (inventory := at(index))]
    if len(probes) < len(indices):
        return False
    turns = (_margin(probes[1], signs) - before) * (after - _margin(probes[-2], signs)) < 0
    return not turns and all(
        _on_a_parabola(indices, [probe.roles[role] for probe in probes]) for role in signs
    )


def _on_a_parabola(xs: tuple[int, ...], ys: list[int]) -> bool:
    """Or on a line. Lagrange's formula through the ends and the middle, cleared of fractions."""
    a, b, c = xs[0], xs[2], xs[-1]
    return all(
        y * (b - a) * (c - a) * (c - b)
        == ys[0] * (x - b) * (x - c) * (c - b)
        - ys[2] * (x - a) * (x - c) * (c - a)
        + ys[-1] * (x - a) * (x - b) * (b - a)
        for x, y in zip(xs, ys, strict=True)
    )

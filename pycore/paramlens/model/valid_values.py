"""Which values one number may take while the other settings stay as they are."""

from functools import lru_cache
from math import gcd, isqrt, lcm
from typing import NamedTuple

from . import fields as f
from .family import AtMost, Divides, Rule
from .model import Model
from .settings import Number

STEPS_PER_DOUBLING = 4


class _Allowed(NamedTuple):
    """The multiples of `step` from `low` to `high` that divide `whole`, unless that is 0."""

    step: int
    whole: int
    low: int
    high: int

    def includes(self, n: int) -> bool:
        within = self.low <= n <= self.high and n % self.step == 0
        return within and (not self.whole or (n > 0 and self.whole % n == 0))


def broken_rules(model: Model) -> list[Rule]:
    """A setting that follows others obeys its rules by construction."""
    pinned = model.pinned
    return [
        rule
        for rule in model.family.rules
        if rule.small in pinned
        and rule.large in pinned
        and rule.unless not in pinned
        and not _holds(rule, pinned[rule.small], pinned[rule.large])
    ]


def is_tolerated(model: Model, rule: Rule) -> bool:
    """Whether the config itself broke this rule, in a way that transformers builds."""
    if isinstance(rule, AtMost) or any(key in model.changes for key in rule[:3]):
        return False
    return rule.tolerated is True or bool(model.pinned.get(str(rule.tolerated)))


def _holds(rule: Rule, small: int, large: int) -> bool:
    if isinstance(rule, AtMost):
        return small <= large or not large
    return not small or large % small == 0


def nearest(model: Model, setting: Number, wanted: int) -> int | None:
    """The valid value closest to `wanted`; None if another setting has to change first."""
    allowed = allowed_values(model, setting)
    below = min(max(wanted, allowed.low), allowed.high) // allowed.step * allowed.step
    candidates = divisors(allowed.whole) if allowed.whole else [below, below + allowed.step]
    return min(filter(allowed.includes, candidates), key=lambda n: abs(n - wanted), default=None)


def stops(model: Model, setting: Number, span: tuple[int, int] | None = None) -> list[int]:
    """Valid values across `span`, evenly spaced on a log scale, with the model's own among them."""
    own = (model.value(setting.key), model.blueprint.start.get(f.BY_NAME[setting.key]))
    return list(_spread(allowed_values(model, setting), span or setting.usual, own))


@lru_cache(maxsize=64)
def _spread(allowed: _Allowed, span: tuple[int, int], own: tuple[object, ...]) -> list[int]:
    """Cached, because a drag leaves most other sliders' stops as they were."""
    allowed = allowed._replace(low=max(span[0], allowed.low), high=min(span[1], allowed.high))
    return sorted(
        {*_rungs(allowed), *(n for n in own if isinstance(n, int) and allowed.includes(n))}
    )


@lru_cache(maxsize=64)
def _rungs(allowed: _Allowed) -> tuple[int, ...]:
    step, whole, low, high = allowed
    found = divisors(whole) if whole else [low, high, *(step * n for n in _ladder(high // step))]
    return tuple(filter(allowed.includes, found))


def allowed_values(model: Model, setting: Number) -> _Allowed:
    key, pinned = setting.key, model.pinned
    step, whole, (low, high) = 1, 0, setting.limits
    for rule in model.family.rules:
        other = rule.small if rule.large == key else rule.large if rule.small == key else None
        if other is None or not pinned.get(other) or rule.unless in pinned:
            continue
        if isinstance(rule, Divides):
            step = lcm(step, pinned[other]) if key == rule.large else step
            whole = gcd(whole, pinned[other]) if key == rule.small else whole
        else:
            low = max(low, pinned[other]) if key == rule.large else low
            high = min(high, pinned[other]) if key == rule.small else high
    return _Allowed(step, whole, low, high)


def divisors(number: int) -> list[int]:
    small = [n for n in range(1, isqrt(number) + 1) if number % n == 0]
    return sorted({*small, *(number // n for n in small)})


def _ladder(high: int) -> list[int]:
    """1, 2, … 8, 10, 12, 14, 16, 20, 24, …: round numbers in binary, as model sizes are."""
    rungs, rung = [], 1
    while rung <= high:
        rungs.append(rung)
        rung += max(1, 2 ** (rung.bit_length() - 1) // STEPS_PER_DOUBLING)
    return rungs

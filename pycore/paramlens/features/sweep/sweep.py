"""The split as one setting varies."""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model import fields as f
from ...model.editing import edit, setting_of
from ...model.inventory import Inventory
from ...model.model import Model
from ...model.settings import Choice, Number, Value
from ...model.valid_values import _allowed, _divisors, stops
from ...numerals import exact


class Point(NamedTuple):
    value: Value
    inventory: Inventory


class Curve:
    """A model along one number, built only where it is asked for."""

    def __init__(self, model: Model, setting: Number, low: int, high: int) -> None:
        self.model, self.setting = model, setting
        allowed = _allowed(model, setting)
        first = -(-max(low, allowed.low) // allowed.step) * allowed.step
        steps = range(first, min(high, allowed.high) + 1, allowed.step)
        self.values: Sequence[int] = (
            [n for n in _divisors(allowed.whole) if n in steps] if allowed.whole else steps
        )
        """Every value in the range that the family's rules allow."""
        self._built: dict[int, Inventory | None] = {}
        ends = (*self.values[:1], *self.values[-1:])
        self.stops = [n for n in sorted({*stops(model, setting, (low, high)), *ends}) if self.at(n)]
        """Enough of them to draw, each of which can be built."""

    def at(self, value: int) -> Inventory | None:
        """None where the sizes obey the rules but leave nothing to build."""
        if value not in self._built:
            self._built[value] = _built(self.model, self.setting.key, value)
        return self._built[value]

    def points(self, *more: int) -> list[tuple[int, Inventory]]:
        return [(n, at) for n in sorted({*self.stops, *more}) if (at := self.at(n))]


def sweep(model: Model, key: str, start: str | None = None, end: str | None = None) -> list[Point]:
    """The model at each valid stop of a number, or at each value of a switch or choice."""
    setting = setting_of(model, key)
    if isinstance(setting, Number):
        return [Point(*point) for point in curve_of(model, setting, start, end).points()]
    if start is not None or end is not None:
        raise ModelError(Problem(key, f"{setting.label} is not a number, so it takes no range."))
    values: Sequence[Value] = list(setting.options) if isinstance(setting, Choice) else [0, 1]
    return [Point(value, at) for value in values if (at := _built(model, key, value))]


def curve_of(
    model: Model, setting: Number, start: str | None = None, end: str | None = None
) -> Curve:
    """By default over the setting's usual range, stretched to reach the model's own value."""
    current = model.value(setting.key)
    low = min(setting.usual[0], current) if start is None else setting.read(start)
    high = max(setting.usual[1], current) if end is None else setting.read(end)
    curve = Curve(model, setting, low, high)
    if not curve.stops:
        message = f"{setting.label} has no valid value from {exact(low)} up to {exact(high)}."
        raise ModelError(Problem(setting.key, message))
    return curve


def _built(model: Model, key: str, value: Value) -> Inventory | None:
    try:
        edited = edit(model, {key: value})
    except ModelError:
        return None
    # Where the heads need not divide the width, a narrow one rounds their size down to nothing.
    has_empty_heads = model.has(f.head_dim) and not edited.values[f.head_dim]
    return None if has_empty_heads else edited.inventory

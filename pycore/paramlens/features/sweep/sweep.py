"""The split as one setting varies."""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model import fields as f
from ...model.editing import edit, setting_of
from ...model.inventory import Inventory
from ...model.model import Model
from ...model.parts import GROUPS, TABLES, total_of
from ...model.settings import VOCAB, Choice, Number, Value
from ...model.valid_values import allowed_values, divisors, stops
from ...numerals import exact


class Point(NamedTuple):
    value: Value
    inventory: Inventory


class Curve:
    """A model as a function of one numeric setting, built lazily at each value."""

    def __init__(self, model: Model, setting: Number, low: int, high: int) -> None:
        self.model, self.setting = model, setting
        allowed = allowed_values(model, setting)
        first = -(-max(low, allowed.low) // allowed.step) * allowed.step
        steps = range(first, min(high, allowed.high) + 1, allowed.step)
        self.values: Sequence[int] = (
            [n for n in divisors(allowed.whole) if n in steps] if allowed.whole else steps
        )
        """Every value in the range that the family's rules allow."""
        self._built: dict[int, Inventory | None] = {}
        ends = (*self.values[:1], *self.values[-1:])
        self.stops = [n for n in sorted({*stops(model, setting, (low, high)), *ends}) if self.at(n)]
        """A sample of buildable values, dense enough to draw."""

    def at(self, value: int) -> Inventory | None:
        """None if the model cannot be built at this value."""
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
    # If the heads need not divide the width, a small width rounds head_dim down to 0.
    has_empty_heads = model.has(f.head_dim) and not edited.values[f.head_dim]
    return None if has_empty_heads else edited.inventory


class VocabLine:
    """A model at any vocabulary. Counts are linear in it, so two builds give all the others."""

    def __init__(self, model: Model) -> None:
        one, two = (model.replace({"vocab": vocab}).inventory for vocab in (1, 2))
        self._first = {key: total_of(one, key) for key in GROUPS}
        self._per_token = {key: total_of(two, key) - self._first[key] for key in GROUPS}

    def held(self, vocab: int, *parts: str) -> int:
        return sum(self._first[key] + (vocab - 1) * self._per_token[key] for key in parts)

    def total(self, vocab: int) -> int:
        return self.held(vocab, *GROUPS)

    def tables_pass_half(self) -> int | None:
        """The smallest allowed vocabulary at which embeddings and head are over half."""
        short_at_one, short_at_two = (self.total(n) - 2 * self.held(n, *TABLES) for n in (1, 2))
        if short_at_one < 0:
            return 1
        vocab = 2 + short_at_one // (short_at_one - short_at_two)
        return vocab if vocab <= VOCAB.limits[1] else None

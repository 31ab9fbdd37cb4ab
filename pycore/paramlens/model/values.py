"""What blocks build from: a family's fields, by our names for them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class Follows(NamedTuple):
    """A value computed from others. As a setting's default, it holds until the setting is set."""

    compute: Callable[["Values"], Any]
    text: str = "other settings"
    """What it follows, for the page: "4 × width"."""


class Values(dict[str, Any]):
    """Computes each `Follows` when it is first asked for, so their order does not matter."""

    def __init__(self, fields: Mapping[str, Any], outer: "Values | None" = None) -> None:
        self._fields = fields
        self._outer = outer

    @property
    def outer(self) -> "Values":
        """Inside a tower, the values of the model that it belongs to."""
        return self if self._outer is None else self._outer

    def __missing__(self, key: str) -> Any:  # noqa: ANN401
        field = self._fields[key]
        value = self[key] = field.compute(self) if isinstance(field, Follows) else field
        return value

    def changed(self, changes: Mapping[str, Any]) -> "Values":
        """These values with `changes`. Whatever follows others is computed again."""
        return Values({**self._fields, **changes}, self.outer)

"""How a family says where each of its values comes from.

A field is one of the readers here, a `Follows`, or a constant that the architecture fixes.
A field that is named after a setting is editable.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .config import LARGEST, Config, Names
from .settings import SETTINGS, Number
from .values import Follows, Values

Fields = Mapping[str, Any]


class Size(NamedTuple):
    """A whole number."""

    names: Names
    default: int | Follows
    null: int | Follows | None = None
    """What null means. Unless given: the default if that is a Follows, and otherwise an error."""
    low: int = 1
    """The least that makes sense. A setting has its own limits instead."""

    def read(self, config: Config, key: str) -> int | Follows:
        if config.get(self.names) is None:
            if config.find(self.names) and self.null is not None:
                return self.null
            if isinstance(self.default, Follows):
                return self.default
        setting = SETTINGS.get(key)
        limits = setting.limits if isinstance(setting, Number) else (self.low, LARGEST)
        return config.size(
            self.names, self.default if isinstance(self.default, int) else 0, *limits
        )


class Flag(NamedTuple):
    """True or false, read as 1 or 0."""

    names: Names
    default: bool

    def read(self, config: Config, key: str) -> int:
        return int(config.flag(self.names, self.default))


class Read(NamedTuple):
    """Anything else. The function returns a value, or a Follows; it may refuse the config."""

    function: Callable[[Config], Any]

    def read(self, config: Config, key: str) -> object:
        return self.function(config)


class Unsupported(NamedTuple):
    """A rare key that, when it is on, adds tensors that we do not model."""

    name: str

    def read(self, config: Config, key: str) -> None:
        if str(config.get(self.name) or "").lower() not in ("", "false", "0"):
            config.reject(
                self.name, "changes the tensors in a way that we do not count; it must be off"
            )


class Under(NamedTuple):
    """A field whose keys are in a nested config."""

    section: str
    field: object

    def read(self, config: Config, key: str) -> object:
        return read_field(self.field, config.section(self.section), key)


class Section(NamedTuple):
    """A tower's fields, read from a nested config ("" for this one) into Values of their own."""

    section: str
    fields: Fields

    def read(self, config: Config, key: str) -> Follows:
        inner = read_fields(self.fields, config.section(self.section))
        return Follows(lambda outer: Values(inner, outer))


def read_field(field: object, config: Config, key: str) -> object:
    if isinstance(field, Size | Flag | Read | Unsupported | Under | Section):
        return field.read(config, key)
    return field


def read_fields(fields: Fields, config: Config) -> dict[str, Any]:
    return {key: read_field(field, config, key) for key, field in fields.items()}


def under(section: str, fields: Fields) -> dict[str, Any]:
    return {key: Under(section, field) for key, field in fields.items()}


def omit(fields: Fields, *keys: str) -> dict[str, Any]:
    return {key: field for key, field in fields.items() if key not in keys}


def with_defaults(fields: Fields, **defaults: int | Follows) -> dict[str, Any]:
    """The same keys with other defaults. Where the old one was a Follows, null still means that."""

    def changed(field: Any, default: int | Follows) -> object:  # noqa: ANN401
        if isinstance(field, Size) and field.null is None and isinstance(field.default, Follows):
            field = field._replace(null=field.default)
        return field._replace(default=default)

    return {**fields, **{key: changed(fields[key], value) for key, value in defaults.items()}}


def what_it_can_follow(field: object) -> Follows | None:
    """What the value `auto` means for a setting with this field."""
    if isinstance(field, Under):
        return what_it_can_follow(field.field)
    options = (field.default, field.null) if isinstance(field, Size) else (field,)
    return next((option for option in options if isinstance(option, Follows)), None)

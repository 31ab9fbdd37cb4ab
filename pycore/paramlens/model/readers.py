"""How a family says where each of its fields comes from.

A field's entry is one of the readers here, an expression over other fields, or a constant.
Defaults and aliases are not given here: they are recorded from transformers (see registry.py).
"""

from collections.abc import Callable, Mapping
from functools import cache
from operator import methodcaller
from typing import Any, NamedTuple

from . import fields as f
from .config import LARGEST, Config
from .expressions import ALL_VALUES, Expr, Field, Values
from .registry import Names
from .settings import SETTINGS, Number

Fields = Mapping[Field[Any], object]


class Size(NamedTuple):
    """A whole number."""

    names: Names
    null: int | Expr[int] | None = None
    """What null means, and what a missing key does if it has no default."""
    low: int = 1
    """The least that makes sense. A setting has its own limits instead."""
    default: int | None = None
    """For a key that transformers reads though its config class does not declare it."""

    def read(self, config: Config, field: Field[Any]) -> int | Expr[int]:
        if self.null is not None and config.is_null(self.names, self.default):
            return self.null
        setting = SETTINGS.get(field.name)
        limits = setting.limits if isinstance(setting, Number) else (self.low, LARGEST)
        return config.size(self.names, self.default, *limits)


class Flag(NamedTuple):
    """True or false, read as 1 or 0. It is fixed at 0 in a type that has no such key."""

    names: Names
    default: bool | None = None
    """For a key that transformers reads though its config class does not declare it."""

    def read(self, config: Config, field: Field[Any]) -> int:
        return int(config.flag(self.names, self.default))


class Read(NamedTuple):
    """Anything else. The function returns a value or an expression, or refuses the config."""

    function: Callable[[Config], object]
    names: Names = ()
    """The key that an export writes the value to, if it is a plain number."""

    def read(self, config: Config, field: Field[Any]) -> object:
        return self.function(config)


class Lazy(NamedTuple):
    """A `Read` that waits until its value is needed, for keys that change no tensor."""

    function: Callable[[Config], object]

    def read(self, config: Config, field: Field[Any]) -> object:
        return Expr(cache(lambda: self.function(config)))


class Unsupported(NamedTuple):
    """A rare key that, when it is on, adds tensors that we do not model."""

    name: str

    def read(self, config: Config, field: Field[Any] | None = None) -> None:
        if str(config.get(self.name) or "").lower() not in ("", "false", "0"):
            config.reject(
                self.name, "changes the tensors in a way that we do not count; it must be off"
            )


class Under(NamedTuple):
    """A reader whose keys are in a nested config."""

    section: str
    reader: object

    def read(self, config: Config, field: Field[Any]) -> object:
        return read_field(self.reader, config.section(self.section), field)


class Tower(NamedTuple):
    """A tower's fields, read from a nested config ("" for this one) into Values of their own."""

    section: str
    fields: Fields

    def read(self, config: Config, field: Field[Any]) -> Expr[Values]:
        inner = read_fields(self.fields, config.section(self.section))
        return Expr(Values, inner, ALL_VALUES)


def read_field(reader: object, config: Config, field: Field[Any]) -> object:
    if isinstance(reader, Size | Flag | Read | Lazy | Unsupported | Under | Tower):
        return reader.read(config, field)
    return reader


def read_fields(fields: Fields, config: Config) -> dict[Field[Any], Any]:
    # An unsupported design often upsets other keys too, and is the cause worth naming.
    for reader in fields.values():
        if isinstance(reader, Unsupported):
            reader.read(config)
    return {field: read_field(reader, config, field) for field, reader in fields.items()}


def unsupported(*names: str) -> Fields:
    return {Field[None](name): Unsupported(name) for name in names}


def ignored(*names: str) -> Fields:
    """Keys that look like a size or a switch but decide no tensor, and are not to be warned of."""
    return {Field[object](name): Read(methodcaller("get", name)) for name in names}


def depth_in(name: str) -> Read:
    """The layers, in a type where this key overrules num_hidden_layers."""

    def read(config: Config) -> object:
        config.find("num_hidden_layers")
        key = "num_hidden_layers" if config.is_null(name) else name
        return Size(key).read(config, f.layers)

    return Read(read, "num_hidden_layers")


def under(section: str, fields: Fields) -> Fields:
    return {field: Under(section, reader) for field, reader in fields.items()}


def omit(fields: Fields, *omitted: Field[Any]) -> Fields:
    return {field: reader for field, reader in fields.items() if field not in omitted}


def what_it_can_follow(reader: object) -> Expr[int] | None:
    """What the value `auto` means for a setting with this reader."""
    if isinstance(reader, Under):
        return what_it_can_follow(reader.reader)
    option = reader.null if isinstance(reader, Size) else reader
    return option if isinstance(option, Expr) else None

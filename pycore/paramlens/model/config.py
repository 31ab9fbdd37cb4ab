"""A parsed config.json, read by type. A value that makes no sense is refused by its key."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NoReturn

from ..errors import ModelError, Problem, quote
from ..numerals import NumeralError, exact, parse_whole
from .registry import NO_FACTS, Facts, Names, facts_of

LARGEST = 1_000_000_000


def refuse(message: str) -> NoReturn:
    raise ModelError(Problem("config", message))


def cannot_run(reason: str) -> NoReturn:
    refuse(f"This config describes no model that could run. {reason}")


class Config:
    def __init__(
        self,
        data: Mapping[str, Any],
        facts: Facts = NO_FACTS,
        path: str = "",
        defaulted: dict[str, object] | None = None,
    ) -> None:
        self.data = data
        self.facts = facts
        """Its type's defaults and aliases. A caller's default serves only where it has none."""
        self.path = path
        self.defaulted = {} if defaulted is None else defaulted
        """Each missing key, by its whole path, and the default that stood in for it."""
        self.asked: dict[str, str] = {}
        """Each key that was looked for, and the spelling that was read in its place."""
        self.null_flags: dict[str, bool] = {}
        """Each switch that is null, and its default."""
        self.sections: dict[str, Config] = {}

    def find(self, names: Names) -> str | None:
        """The spelling that this config uses, even if its value is null."""
        spellings = self.facts.spellings(names)
        found = next((name for name in spellings if name in self.data), None)
        if isinstance(names, str) and found in spellings[:-2]:
            # Of two aliases transformers takes the later in the file, and a link keeps no order.
            for other in spellings[:-1]:
                if self.data.get(other, self.data[found]) != self.data[found]:
                    refuse(f"The config's {self.path}{found} and {other} must agree.")
        for name in spellings:
            if self.asked.get(name) != name:
                self.asked[name] = found or spellings[-1]
        return found

    def get(self, names: Names) -> Any:  # noqa: ANN401 - JSON, to be checked by the caller
        name = self.find(names)
        return None if name is None else self.data[name]

    def knows(self, names: Names) -> bool:
        """Whether its config class declares this key."""
        return any(name in self.facts.defaults for name in self.facts.spellings(names))

    def default(self, names: Names, otherwise: object = None) -> Any:  # noqa: ANN401 - JSON
        recorded = map(self.facts.defaults.get, reversed(self.facts.spellings(names)))
        return next((value for value in recorded if value is not None), otherwise)

    def is_null(self, names: Names, default: object = None) -> bool:
        """Whether it is given as null, or is missing and has no default."""
        name = self.find(names)
        return (self.data[name] if name else self.default(names, default)) is None

    def without_aliases(self) -> "Config":
        plain = Config(self.data, self.facts._replace(aliases={}), self.path, self.defaulted)
        plain.asked = self.asked
        return plain

    def section(self, name: str) -> "Config":
        """A nested config, by its path. One that is missing is empty, so its defaults apply."""
        if not name:
            return self
        if "." in name and name not in self.data:
            outer, _, inner = name.partition(".")
            return self.section(outer).section(inner)
        data = self.get(name)
        if not isinstance(data, dict | None):
            self.reject(name, "must be an object")
        if name not in self.sections:
            known = self.facts.sections.get(name, {})
            chosen = (data or {}).get("model_type") if known.get("any") else None
            facts = facts_of(chosen if isinstance(chosen, str) else known.get("type") or "")
            if not facts.defaults:  # A name that only its publisher uses.
                facts = facts_of(known.get("type") or "")
            if data is None or known.get("always"):
                facts = facts.with_defaults(known.get("if_absent", {}))
            self.sections[name] = Config(data or {}, facts, f"{self.path}{name}.", self.defaulted)
        return self.sections[name]

    def size(
        self, names: Names, default: int | None = None, low: int = 1, high: int = LARGEST
    ) -> int:
        name = self.find(names)
        if name is None:
            return int(self._defaulted(names, default))
        return self._whole(name, self.data[name], low, high)

    def nested_size(self, section: str, nested: str, name: str, low: int = 1) -> int:
        """For a size that its publisher keeps in a section. That key wins over `name`."""
        inner = self.section(section)
        return inner.size(nested, low=low) if inner.find(nested) else self.size(name, low=low)

    def number(self, names: Names, default: float | None = None, high: int = 1000) -> float:
        """A factor above 0, which need not be whole. Null takes the default."""
        value = self.get(names)
        try:
            number = float(str(self.default(names, default) if value is None else value))
        except ValueError:
            number = 0
        if not 0 < number <= high:
            self.reject(self.find(names) or "", f"must be a number above 0 and at most {high}")
        return number

    def flag(self, names: Names, default: bool | None = None) -> bool:
        """Null is false, as it is to Python."""
        name = self.find(names)
        if name is None:
            return bool(self._defaulted(names, bool(default)))
        word = str(self.data[name]).strip().lower()
        if word not in ("true", "1", "false", "0", "none"):
            self.reject(name, "must be true or false")
        if word == "none":
            self.null_flags[name] = bool(self.default(names, default))
        return word in ("true", "1")

    def text(self, names: Names, default: str, options: Collection[str] | None = None) -> str:
        name = self.find(names)
        if name is None or self.data[name] is None:
            return default
        value = self.data[name]
        if not isinstance(value, str):
            self.reject(name, "must be text")
        if options is not None and value not in options:
            self.reject(name, f"must be one of {', '.join(options)}")
        return value

    def sizes(self, names: Names, low: int = 0) -> list[int] | None:
        """A list of whole numbers; None if it is missing or null."""
        name, items = self._list(names)
        return None if items is None else [self._whole(name, n, low, LARGEST) for n in items]

    def texts(self, names: Names, options: Collection[str]) -> list[str] | None:
        """A list of words, each among `options`; None if it is missing or null."""
        name, items = self._list(names)
        for item in items or ():
            if not isinstance(item, str) or item not in options:
                self._reject_value(name, f"may only hold {', '.join(options)}", item)
        return items

    def reject(self, name: str, reason: str) -> NoReturn:
        self._reject_value(name, reason, self.data.get(name))

    def _reject_value(self, name: str, reason: str, value: object) -> NoReturn:
        shown = value if isinstance(value, str) else json.dumps(value)
        refuse(f"The config's {self.path}{name} {reason}, not {quote(shown)}.")

    def _list(self, names: Names) -> tuple[str, list[Any] | None]:
        name, items = self.find(names) or "", self.get(names)
        if not isinstance(items, list | None):
            self.reject(name, "must be a list")
        return name, items

    def _whole(self, name: str, value: object, low: int, high: int) -> int:
        try:
            number = value if type(value) is int else parse_whole(str(value))
        except NumeralError:
            self._reject_value(name, "must be a whole number", value)
        if not low <= number <= high:
            self._reject_value(name, f"must be from {exact(low)} to {exact(high)}", value)
        return number

    def _defaulted(self, names: Names, otherwise: int | None) -> int:
        name, value = self.path + self.facts.spellings(names)[-1], self.default(names, otherwise)
        if not isinstance(value, int):
            cannot_run(f"It needs {name}.")
        self.defaulted[name] = value
        return value

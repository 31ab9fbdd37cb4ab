"""Keys and values from TOML or YAML that remember which line each came from."""

import datetime
import re
import tomllib
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from paramlens.errors import closest, quote

from ..errors import SiteError
from .text import line_at

Keys = tuple[str, ...]
TOO_DEEP = "This is nested too deeply to read."


class Table(NamedTuple):
    data: dict[str, Any]
    file: Path
    line_of: Callable[[Keys], int]
    within: Keys = ()

    def error(self, key: str | None, cause: str) -> SiteError:
        """At the line of `key` or, where there is no such key, of this table."""
        keys = (*self.within, key) if key is not None and key in self.data else self.within
        return SiteError(self.file, self.line_of(keys), cause)

    def allow_only(self, known: Collection[str]) -> None:
        for key in self.data:
            if key not in known:
                meant = closest(key, known)
                advice = f"Did you mean {meant}?" if meant else f"The keys are {', '.join(known)}."
                raise self.error(key, f"There is no key {quote(key)}. {advice}")

    def text(self, key: str, default: str = "") -> str:
        """On one line. An empty text counts as none."""
        value = self.data.get(key, "")
        if isinstance(value, datetime.date):
            value = value.isoformat()
        if not isinstance(value, str):
            raise self.error(key, f"The {key} must be text, in quotes.")
        return " ".join(value.split()) or default

    def switch(self, key: str) -> bool | None:
        value = self.data.get(key)
        if not isinstance(value, bool | None):
            raise self.error(key, f"Write {key} = true or {key} = false, with no quotes.")
        return value

    def table(self, key: str) -> "Table":
        value, keys = self.data.get(key, {}), (*self.within, key)
        if not isinstance(value, dict):
            header = ".".join(keys) + (".NAME" if keys == ("presets",) else "")
            raise self.error(key, f"This must be a table, under the heading [{header}].")
        return self._replace(data=value, within=keys)


def toml_table(text: str, file: Path) -> Table:
    try:
        return Table(tomllib.loads(text), file, lambda keys: _toml_line(text, keys))
    except RecursionError:
        raise SiteError(file, 1, TOO_DEEP) from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else _toml_line(text, None)
        advice = _toml_advice(cause, text.split("\n")[line - 1])
        raise SiteError(file, line, f"This is not valid TOML: {cause}.{advice}") from None


def _toml_advice(cause: str, line: str) -> str:
    if cause.startswith("Cannot"):
        return " A key or a heading can be given only once."
    if "\xa0" in line:
        return " The line holds a no-break space: type its spaces again."
    if re.search("[“”]", line):
        return ' Use straight quotes: "like this".'
    if "\\" in line:
        return " Write paths with / instead of \\."
    return ' Write key = "text", or key = 123.'


def _toml_line(text: str, keys: Keys | None) -> int:
    """Where `keys` is first defined, or else where the text stops making sense.

    tomllib keeps no positions, so ever longer beginnings are parsed. Only a mistake pays for it.
    """
    start = 0
    for end in (match.end() for match in re.finditer(r"\n|\Z", text)):
        with suppress(ValueError):
            found: Any = tomllib.loads(text[:end])
            for key in keys or ():
                found = found.get(key) if isinstance(found, dict) else None
            if keys is not None and found is not None:
                break
            start = end
    return line_at(text, start)


def yaml_table(text: str, file: Path) -> Table:
    """Every value is text, so that `title: No` is a title, and a bad date is ours to name."""
    try:
        loader = yaml.BaseLoader(text)
        node = loader.get_single_node()
        data = loader.construct_document(node) if node else {}
    except RecursionError:
        raise SiteError(file, 1, TOO_DEEP) from None
    except yaml.reader.ReaderError as error:
        raise SiteError(
            file, line_at(text, error.position), "Remove the control character."
        ) from None
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        cause = (
            f"The front matter is not valid YAML: {error.problem}. "
            "Write key: value, with the value in quotes if it holds a colon."
        )
        raise SiteError(file, mark.line + 1 if mark else 1, cause) from None
    if node and not isinstance(data, dict):
        raise SiteError(file, node.start_mark.line + 1, "Front matter is lines of key: value.")
    lines: dict[Keys, int] = {}
    for key, _ in node.value if node else ():
        if (key.value,) in lines:
            raise SiteError(file, key.start_mark.line + 1, f"{quote(key.value)} is given twice.")
        lines[key.value,] = key.start_mark.line + 1
    return Table(data, file, lambda keys: lines.get(keys[:1], 1))

"""Refusals: what is wrong, with which setting, and the nearest thing that would work."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

LONGEST_QUOTE = 40


class Problem(NamedTuple):
    key: str
    """The setting at fault, or "model"."""
    message: str
    fix: int | str | None = None
    """The nearest valid value for `key`, where there is one."""
    conflicts_with: str | None = None
    """The other setting, when the value is only wrong in combination."""
    other_fix: int | str | None = None
    """The nearest value for that other setting that would do instead."""


class ModelError(ValueError):
    """Paramlens cannot count this. The message is one line and names the cause."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return " ".join(problem.message for problem in self.problems)


class UnknownTypeError(ModelError):
    """No family can count this config's model type."""

    def __init__(self, problem: Problem, config: Mapping[str, Any], remark: str = "") -> None:
        super().__init__(problem)
        self.args = (problem, config, remark)
        self.config = config
        self.remark = remark
        """What to say of the files beside the config, if it is counted some other way."""


class MissingSizeError(ModelError):
    """A config lacks sizes, which settings can supply."""

    config: dict[str, object]
    keys: dict[str, str]
    """Each setting that is wanted, and the config's key for it."""


class Inexpressible(ModelError):  # noqa: N818 - reads as what it says of the model
    """An export's target cannot build this model. A problem's `fix` is a value that it could."""

    def __str__(self) -> str:
        return " ".join(dict.fromkeys(problem.message for problem in self.problems))


def cannot(key: str, message: str, fix: int | str | None = None) -> Inexpressible:
    return Inexpressible(Problem(key, message, fix))


def quote(text: str, longest: int = LONGEST_QUOTE) -> str:
    """Someone's text, made short and free of line breaks and terminal escapes."""
    clipped = text if len(text) <= longest else text[:longest] + "…"
    return f'"{one_line(clipped)}"'


def one_line(text: str) -> str:
    """With a space for each line break, terminal escape or other unprintable character."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def with_and(words: Iterable[str]) -> str:
    """a, b and c"""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def closest(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` is probably a misspelling of. For suggestions only, never a guess."""
    import difflib  # Only refusals pay for this import.

    found = difflib.get_close_matches(word[:LONGEST_QUOTE].lower(), list(names), n=1)
    return found[0] if found else None

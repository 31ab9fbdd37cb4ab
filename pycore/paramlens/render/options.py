"""A panel's share of a link: `design.budget=150M` is the design panel's option `budget`."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ..errors import ModelError, Problem, quote
from ..model.settings import Number


class Options(NamedTuple):
    panel: str
    values: Mapping[str, str] = {}
    """Raw text, by key without the panel's name."""
    narrow: bool = False
    """Whether the panel is under 600 px wide."""

    @classmethod
    def of(cls, panel: str, params: Mapping[str, str], narrow: bool = False) -> "Options":
        prefix = f"{panel}."
        own = {key.removeprefix(prefix): t for key, t in params.items() if key.startswith(prefix)}
        return cls(panel, own, narrow)

    def text(self, key: str, default: str = "") -> str:
        return self.values.get(key, "").strip() or default

    def choice(self, key: str, among: Collection[str]) -> str:
        """The first of `among` is the default."""
        chosen = self.text(key, next(iter(among)))
        if chosen not in among:
            message = f"{self.panel}.{key} is one of {', '.join(among)}, not {quote(chosen)}."
            raise ModelError(Problem(key, message))
        return chosen

    def whole(self, key: str, label: str, default: int, limits: tuple[int, int]) -> int:
        """A number as people type them: 256k, 1e5."""
        text = self.text(key)
        return Number(key, label, "", limits, limits).read(text) if text else default

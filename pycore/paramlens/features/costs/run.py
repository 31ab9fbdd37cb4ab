"""A training run: so many tokens, at a throughput or on some cards."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ...errors import ModelError, Problem, quote
from ...model.settings import Number
from .cards import CARDS

CHINCHILLA = 20
"""The tokens for each parameter that made the best use of a fixed amount of compute."""
USUAL_UTILISATION = 40
_LIMITS = {"tokens": 10**18, "throughput": 10**12, "cards": 10**7, "add_tokens": 10**9}
KEYS = ("card", "utilisation", *_LIMITS)


class Run(NamedTuple):
    tokens: int | None = None
    throughput: int | None = None
    """Tokens a second, over all cards. It wins over the card."""
    card: str = next(iter(CARDS))
    cards: int = 1
    utilisation: float = USUAL_UTILISATION
    """The percentage of the card's peak that is reached."""
    add_tokens: int = 1000

    def hours(self, tokens: int, flops: int) -> float:
        if self.throughput:
            return tokens / self.throughput / 3600
        return flops / (self.cards * CARDS[self.card].peak * self.utilisation / 100) / 3600


def read_run(typed: Mapping[str, str]) -> Run:
    """Whatever is missing or empty takes its default."""
    run, given = Run(), {key: text for key in KEYS if (text := typed.get(key, "").strip())}
    for key, most in _LIMITS.items():
        if key in given:
            label = "The tokens to add" if key == "add_tokens" else f"The number of {key}"
            label = "The throughput, in tokens a second," if key == "throughput" else label
            number = Number(key, label, "", (1, most), (1, most))
            run = run._replace(**{key: number.read(given[key].removeprefix("+"))})  # type: ignore[arg-type]
    if "card" in given:
        run = run._replace(card=_card(given["card"]))
    if "utilisation" in given:
        run = run._replace(utilisation=_percentage(given["utilisation"]))
    return run


def _card(text: str) -> str:
    name = re.sub(r"nvidia|rtx|sxm|[\s_-]", "", text.lower())
    for key in CARDS:
        if key.removeprefix("rtx") == name:
            return key
    message = (
        f"The card must be one of {', '.join(CARDS)}, not {quote(text)}. "
        "For any other, give its throughput in tokens a second."
    )
    raise ModelError(Problem("card", message))


def _percentage(text: str) -> float:
    """40, 40% or 0.4."""
    match = re.fullmatch(r"(\d{1,3}(?:\.\d{1,6})?|\.\d{1,6})\s*(%?)", text)
    value = float(match[1]) if match else 0
    is_fraction = match and not match[2] and "." in match[1] and value <= 1
    if not 0 < value <= 100:
        message = (
            f"The utilisation is a percentage of the card’s peak, such as 40, not {quote(text)}."
        )
        raise ModelError(Problem("utilisation", message))
    return round(100 * value, 4) if is_fraction else value

"""Several models in one link parameter: `gpt2,gpt2:tied=0,config=1.…:layers=2`.

Each is that model's own link, with colons for ampersands and no `model=` before a preset.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import ModelError, Problem, quote
from ..model.editing import each_once
from ..model.model import Model
from .links import STARTING_POINTS, from_params, to_params, unescaped

MOST_PINS = 6
MOST_READ = 24
"""So that a link with thousands of bad pins is answered as fast as any other."""
_ESCAPES = str.maketrans({"%": "%25", ",": "%2C", ":": "%3A"})


class Pins(NamedTuple):
    models: list[Model]
    problems: list[str]
    """Why each of the others was left out."""


def to_pin(model: Model) -> str:
    pairs = (f"{key}={text.translate(_ESCAPES)}" for key, text in to_params(model).items())
    return ":".join(pairs).removeprefix("model=")


def write_pins(models: Iterable[Model]) -> str:
    return ",".join(map(to_pin, models))


def read_pins(text: str) -> Pins:
    """The models that can be counted, each once. One bad pin does not lose the others."""
    # The comma in vocab=50,257 starts no pin.
    pins = [pin.strip() for pin in re.split(r",(?!\d{3}(?:[,:]|$))", text) if pin.strip()]
    found: dict[str, Model] = {}
    problems = []
    for index, pin in enumerate(pins):
        if len(found) == MOST_PINS or index == MOST_READ:
            rest = len(pins) - index
            problems.append(f"A comparison holds six models, so this link’s last {_are(rest)}.")
            break
        try:
            model = from_pin(pin)
            found.setdefault(to_pin(model), model)
        except ModelError as error:
            problems.append(f"The pin {quote(pin)} is left out. {error}")
    return Pins(list(found.values()), problems)


def _are(rest: int) -> str:
    return "pin is left out" if rest == 1 else f"{rest:,} pins are left out"


def from_pin(pin: str) -> Model:
    first, *others = pin.split(":")
    pairs = []
    for pair in filter(None, [first if "=" in first else f"model={first}", *others]):
        key, _, text = pair.partition("=")
        pairs.append((key, re.sub("%(25|2C|3A)", lambda code: unescaped(code[0]), text)))
    params = each_once(pairs)
    if params.keys().isdisjoint(STARTING_POINTS):
        raise ModelError(Problem("model", "It names no model."))
    return from_params(params)

"""Designs that a small training program can build: each is GPT-2 with some choices fixed."""

from collections.abc import Mapping
from typing import NamedTuple

from ...errors import ModelError, Problem, quote
from ...model.editing import setting_of
from ...model.model import AUTO, Model
from ...model.settings import SETTINGS, Value, as_text
from ...sources.presets import preset
from .brief import Brief

_AS_GPT2: dict[str, Value] = {
    "ffn": AUTO,
    "kv_heads": AUTO,
    "head_dim": AUTO,
    "gated": 0,
    "output_bias": 1,
    "ffn_bias": 1,
    "positions": "learned",
    "norm": "layer",
}


class Trainer(NamedTuple):
    label: str
    fixes: dict[str, Value]


TRAINERS = {
    "nanogpt": Trainer("nanoGPT", _AS_GPT2 | {"tied": 1, "qkv_bias": 1}),
    "raschka": Trainer("Raschka’s GPT", _AS_GPT2 | {"tied": 0}),
}
"""By the names of their export formats."""


def as_gpt2(like: Model) -> Model:
    """With the vocabulary of `like`, and its context if that has a table too."""
    keys = ("vocab", "context") if like.inventory.roles["position_embedding"] else ("vocab",)
    return preset("gpt2").replace({key: like.value(key) for key in keys if key in like.settings})


def brief_for(name: str, like: Model, pins: Mapping[str, object]) -> Brief:
    """With no trainer's `name`, any shape of the family will do."""
    if not name:
        return Brief(like, pins)
    if name not in TRAINERS:
        message = f"The trainer is one of {', '.join(TRAINERS)}, not {quote(name)}."
        raise ModelError(Problem("trainer", message))
    (label, fixes), like = TRAINERS[name], as_gpt2(like)
    for key, raw in pins.items():
        text = as_text(raw)
        if key in fixes and text != AUTO and setting_of(like, key).read(text) != fixes[key]:
            raise ModelError(Problem(key, f"{SETTINGS[key].label} is not a choice in {label}."))
    return Brief(like, {**pins, **fixes})

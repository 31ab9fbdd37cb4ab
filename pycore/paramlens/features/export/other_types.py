"""The same tensors under another of transformers' types, where the model's own has no key."""

from ...errors import ModelError, Problem, quote
from ...model.model import Model
from ...sources.configs import from_config
from .draft import Json
from .result import Export, cannot, same_tensors
from .transformers_config import transformers_export

PLAIN_DECODERS: dict[str, Json] = {
    "gpt2": {},
    "gpt_neo": {"attention_types": [[["global"], 1]]},
    "gpt_bigcode": {},
    "llama": {},
    "mistral": {"sliding_window": None},
    "qwen2": {},
    "qwen3": {},
    "starcoder2": {},
    "stablelm": {"partial_rotary_factor": 1.0},
    "olmo": {},
    "mixtral": {},
    "granitemoe": {},
}
"""In order of preference, each with the keys that turn off its own habits."""


def export_as(model: Model, model_type: str) -> Export:
    if model_type == model.family.model_type:
        return transformers_export(model)
    if model_type not in PLAIN_DECODERS:
        known = ", ".join(PLAIN_DECODERS)
        raise ModelError(Problem("type", f"The type is one of {known}, not {quote(model_type)}."))
    other = from_config({"model_type": model_type, **PLAIN_DECODERS[model_type]})
    other = other.replace(model.settings)
    if not same_tensors(model, other):
        titles = f"{other.family.title} has other tensors than this {model.family.title}"
        raise cannot("type", f"With the same settings, transformers' {titles}.")
    export = transformers_export(other)
    note = (
        f"This is a {other.family.title} with the same tensors. What has no parameters, "
        f"such as the activation, is {other.family.title}'s."
    )
    return export._replace(notes=(note, *export.notes))

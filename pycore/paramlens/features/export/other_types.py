"""The same tensors under another of transformers' types, where the model's own has no key."""

from ...errors import ModelError, Problem, cannot, quote
from ...families import PLAIN_DECODERS
from ...model.model import Model
from ...sources.configs import from_config
from .result import Export, same_tensors
from .transformers_config import transformers_export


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

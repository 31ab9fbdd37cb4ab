"""The formats that a model can be exported in, and what to try when one cannot express it."""

from collections.abc import Callable
from typing import NamedTuple

from ...errors import Inexpressible, ModelError, Problem, cannot, quote
from ...families import PLAIN_DECODERS
from ...model.editing import asking, edit
from ...model.model import Model
from ...model.settings import Value
from ...render.notes import file_warnings
from .lora_config import lora_export
from .other_types import export_as
from .result import Export
from .small_gpts import nanogpt_export, raschka_export
from .tables import csv_export, markdown_export
from .transformers_config import transformers_export


class Format(NamedTuple):
    label: str
    write: Callable[[Model], Export]
    trains: bool = True


FORMATS = {
    "transformers": Format("transformers", transformers_export),
    "nanogpt": Format("nanoGPT", nanogpt_export),
    "raschka": Format("Raschka’s GPT", raschka_export),
    "peft": Format("LoraConfig", lora_export, trains=False),
    "csv": Format("CSV", csv_export, trains=False),
    "markdown": Format("Markdown", markdown_export, trains=False),
}


class Ways(NamedTuple):
    """What would work instead. Each has been tried."""

    settings: dict[str, Value]
    """The changes that let the format that was asked for express the model."""
    model_type: str | None
    """A transformers type that has the same tensors, where the model's own cannot."""
    formats: list[str]


def export(model: Model, name: str, model_type: str | None = None) -> Export:
    """Raises Inexpressible if the format cannot express the model."""
    if name not in FORMATS:
        message = f"The format is one of {', '.join(FORMATS)}, not {quote(name)}."
        raise ModelError(Problem("format", message))
    if model_type and name != "transformers":
        raise ModelError(Problem("type", "A type can only be chosen for the transformers format."))
    if FORMATS[name].trains and (unknown := model.blueprint.unknown):
        raise cannot(unknown[0], f"{asking(unknown)} Then it can be exported.")
    if FORMATS[name].trains and not model.has_config:
        noun = "model" if model.opened and model.opened.is_live else "checkpoint"
        raise cannot(
            "model",
            f"This {noun} came with no config that we can read, so there are no settings to "
            "export. Its table can be exported as csv or markdown.",
        )
    if FORMATS[name].trains and model.base is not model:
        base = export(model.base, name, model_type)
        return base._replace(notes=(*base.notes, "This is the frozen model, without LoRA."))
    result = export_as(model, model_type) if model_type else FORMATS[name].write(model)
    doubts = file_warnings(model) if FORMATS[name].trains else []
    return result._replace(notes=(*doubts, *result.notes))


def ways_round(model: Model, name: str, model_type: str | None, refusal: Inexpressible) -> Ways:
    formats = [other for other, f in FORMATS.items() if f.trains and _works(model, other)]
    types = () if "transformers" in formats else PLAIN_DECODERS
    fixes = {problem.key: problem.fix for problem in refusal.problems if problem.fix is not None}
    try:
        fixed = _works(edit(model, fixes), name, model_type)
    except ModelError:
        fixed = False
    other_type = next((other for other in types if _works(model, "transformers", other)), None)
    return Ways(fixes if fixed else {}, other_type, formats)


def _works(model: Model, name: str, model_type: str | None = None) -> bool:
    try:
        export(model, name, model_type)
    except Inexpressible:
        return False
    return True

"""A model as text to take away: a config to train with, or its table of tensors."""

from collections.abc import Collection

from ...model.model import Model
from ...render.options import Options
from .. import Feature


def _why_unused(model: Model, options: Options, key: str, written: Collection[str]) -> str:
    if key == "export.type" and options.text("format", "transformers") != "transformers":
        return "only the format transformers has a type"
    return ""


FEATURE = Feature(
    "export",
    command="a config to train with, or the table",
    view="export",
    height=400,
    title="Export",
    section="plan",
    summary="A config to train with, or the table of tensors.",
    options=("format", "type"),
    model_options=("type",),
    why_unused=_why_unused,
)

"""A model from a parsed config."""

from collections.abc import Mapping
from typing import Any

from ..errors import ModelError
from ..model.blueprint import Blueprint
from ..model.config import refuse
from ..model.editing import edit
from ..model.model import Model


def from_config(
    data: Mapping[str, Any], name: str | None = None, title: str | None = None
) -> Model:
    if "peft_type" in data or ("base_model_name_or_path" in data and "model_type" not in data):
        from .adapters import from_adapter_config

        return from_adapter_config(data)
    if data.get("model_type"):
        blueprint = Blueprint(data)
    else:
        from .dialects import blueprint_of

        blueprint = blueprint_of(data)
    model = Model(blueprint, name, title or ("your config" if blueprint.dialect else None))
    try:
        return edit(model, {})
    except ModelError as error:
        refuse(f"This config describes no model that could run. {error}")

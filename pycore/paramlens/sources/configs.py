"""A model from a parsed config.json."""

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
    model = Model(Blueprint(data), name, title)
    try:
        return edit(model, {})
    except ModelError as error:
        refuse(f"This config describes no model that could run. {error}")

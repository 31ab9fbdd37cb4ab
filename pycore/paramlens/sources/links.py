"""A model as the parameters of a link: `model=gpt2&tied=0`, `config=1.…` or `checkpoint=1.…`."""

from collections.abc import Mapping

from ..model.editing import each_once, edit
from ..model.model import Model
from .presets import DEFAULT, preset

Params = Mapping[str, str]
STARTING_POINTS = ("model", "config", "checkpoint")


def from_params(params: Params) -> Model:
    # The page joins the values of a repeated key with ampersands.
    params = each_once((key, text) for key, texts in params.items() for text in texts.split("&"))
    settings = {key: text for key, text in params.items() if key not in STARTING_POINTS}
    if "checkpoint" in params:
        from .checkpoints import link

        return edit(link.unpack(params["checkpoint"]), settings)
    if "config" not in params:
        return edit(preset(params.get("model", DEFAULT)), settings)
    from .packed_config import unpack

    return edit(unpack(params["config"]), settings)


def to_params(model: Model) -> Params:
    settings = {key: str(value) for key, value in model.changes.items()}
    if model.name:
        return {"model": model.name} | settings
    if model.opened:
        from .checkpoints import link

        # Kept through changes, so that undoing them brings the checkpoint back.
        return {"checkpoint": link.pack(model.opened, model.blueprint)} | settings
    from .packed_config import pack

    return {"config": pack(model.blueprint)} | settings


def to_link(model: Model) -> str:
    """The one link for this model. Names, keys and checked values need no URL escapes."""
    return "&".join(f"{key}={text}" for key, text in to_params(model).items())

"""The model drawn to scale: structure, then geometry, then markup."""

from ...errors import ModelError, Problem, quote
from ...model.model import Model
from .. import Feature


def _check_focus(model: Model, text: str) -> None:
    from .layout import lay_out
    from .scene import WIDE

    if not lay_out(model, text, WIDE).focus:
        message = f"This model has no part {quote(text)}. Pick one in the page, and copy its link."
        raise ModelError(Problem("focus", message))


FEATURE = Feature(
    "picture",
    view="picture",
    height=60,
    title="The model, drawn to scale",
    section="explore",
    controls="switches,options",
    has_image=True,
    prerendered=True,
    options=("focus",),
    model_options=("focus",),
    checks={"focus": _check_focus},
)

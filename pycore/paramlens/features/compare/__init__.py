"""Models side by side."""

from collections.abc import Collection

from ...errors import ModelError, Problem
from ...model.editing import setting_of
from ...model.model import Model
from ...model.settings import SETTINGS
from ...render.options import Options
from .. import Feature


def _check_models(model: Model, text: str) -> None:
    from ...sources.pins import read_pins

    if problems := read_pins(text).problems:
        raise ModelError(Problem("models", problems[0]))


def _why_unused(model: Model, options: Options, key: str, written: Collection[str]) -> str:
    from ...sources.links import STARTING_POINTS
    from .lineup import Lineup

    if key in (*STARTING_POINTS, *SETTINGS):
        lineup = Lineup(model, options)
        is_used = lineup.switch or "name" in written or lineup.is_pinned(model)
        if len(lineup.pins) > 1 and not is_used:
            return "compare.models lists all that are shown"
    if key == "compare.models" and options.text("switch"):
        return "compare.switch shows one model, before and after"
    if key == "compare.column":
        places = range(2, len(Lineup(model, options).models) + 1)
        if options.text("column") not in map(str, places):
            return "it is the place of a model after the first, such as 2"
    return ""


FEATURE = Feature(
    "compare",
    command="models side by side",
    view="compare",
    height=70,
    title="Side by side",
    section="compare",
    summary="Up to six models, and exactly where they differ.",
    has_image=True,
    of_many_models=True,
    options=("models", "bars", "switch", "column"),
    model_options=("switch",),
    checks={"models": _check_models, "switch": setting_of},
    why_unused=_why_unused,
)

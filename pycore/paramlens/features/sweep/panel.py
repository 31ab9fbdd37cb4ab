"""The split as one setting varies. Options: `key`, a numeric setting, and `as`."""

from functools import lru_cache

from ...errors import ModelError, Problem, quote
from ...model.model import Model
from ...model.settings import SETTINGS, Number
from ...render.controls import segmented, select
from ...render.options import Options
from ...render.svg import Drawing, Theme
from .chart import sweep_html
from .image import sweep_drawing
from .layout import Layout

MODES = {"shares": "Shares", "counts": "Counts"}
NOTHING_TO_VARY = "This model has no sizes that we can vary."


def controls(model: Model, options: Options) -> str:
    labels = {key: setting.label for key, setting in _numbers(model).items()}
    if not labels:
        return ""
    return select(options, "key", "Vary", labels) + segmented(options, "as", "Show", MODES)


def body(model: Model, options: Options) -> str:
    if not _numbers(model):
        return f"<p>{NOTHING_TO_VARY}</p>"
    chart = sweep_html(_layout(model, options), narrow=options.narrow)
    return f'<div class="sweep">{chart}</div>'


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    if not _numbers(model):
        raise ModelError(Problem("key", NOTHING_TO_VARY))
    return sweep_drawing(_layout(model, options), theme)


def _numbers(model: Model) -> dict[str, Number]:
    return {key: s for key in model.blueprint.settings if isinstance(s := SETTINGS[key], Number)}


def _layout(model: Model, options: Options) -> Layout:
    numbers, key = _numbers(model), options.text("key")
    if key and not isinstance(SETTINGS.get(key), Number):
        raise ModelError(
            Problem("key", f"sweep.key is one of {', '.join(numbers)}, not {quote(key)}.")
        )
    # The option outlives the model that it was chosen for, so one that it lacks is no error.
    setting = numbers.get(key) or next(iter(numbers.values()))
    return _laid_out(model, setting.key, options.choice("as", MODES) == "counts")


@lru_cache(maxsize=1)
def _laid_out(model: Model, key: str, counts: bool) -> Layout:
    """It builds a hundred models, and both widths and the image are drawn from the same one."""
    return Layout(model, _numbers(model)[key], counts=counts)

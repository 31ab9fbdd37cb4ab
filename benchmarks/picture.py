"""How long the picture takes to lay out and write, in CPython, for a model not seen before."""

from collections.abc import Iterator
from time import process_time

from paramlens.features.picture import panel as picture
from paramlens.hosts.page.panels import Options
from paramlens.model.editing import edit
from paramlens.model.model import Model
from paramlens.sources.presets import preset, presets

from .results import Result

BUDGET_MS = 50


def measure() -> Iterator[Result]:
    slowest, name = max((_milliseconds(model), name) for name, model in presets().items())
    yield Result("Picture, slowest preset", slowest, "ms", BUDGET_MS, name)
    huge = edit(preset("deepseek-v3"), {"layers": 10**7, "experts": 10**6})
    yield Result("Picture, ten million layers", _milliseconds(huge), "ms", BUDGET_MS)


def _milliseconds(model: Model) -> float:
    start = process_time()
    picture.body(model, Options("picture"))
    return 1000 * (process_time() - start)

"""The sections below the first screen. Each is a module with `controls` and `body`.

Both take a model and its `Options`, and return HTML. `body` raises ModelError for a bad option;
`controls` never does, so that the option can be corrected. Those that can be shared as an image
have `drawing` too.
"""

from importlib import import_module
from types import ModuleType

from ...errors import ModelError, Problem, quote
from ...model.model import Model
from ...render.options import Options

PANELS = ("checkpoint", "picture", "compare", "overview", "sweep", "design", "costs", "export",
          "explain")  # fmt: skip

__all__ = ["PANELS", "Options", "draw_panel", "panel_module"]


def panel_module(name: str) -> ModuleType:
    if name not in PANELS:
        raise ModelError(Problem("view", f"There is no view {quote(name)}."))
    return import_module(f"paramlens.features.{name}.panel")


def draw_panel(model: Model, options: Options, strict: bool = False) -> dict[str, str]:
    """`Panel` in static/js/types.d.ts. If `strict`, a bad option is raised."""
    module = panel_module(options.panel)
    controls = {"controls": module.controls(model, options)}
    try:
        return controls | {"body": module.body(model, options)}
    except ModelError as error:
        if strict:
            raise
        return controls | {"problem": str(error)}

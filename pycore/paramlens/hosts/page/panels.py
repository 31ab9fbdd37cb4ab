"""Draws a feature's panel from the `controls` and `body` of its `panel.py`.

Both take a model and its `Options`, and return HTML. `body` raises ModelError for a bad option;
`controls` never does, so that the option can be corrected.
"""

from ...errors import ModelError, Problem, quote
from ...features.registry import MAIN_VIEW, VIEWS, module_of
from ...model.model import Model
from ...render.options import Options

PANELS = {view: feature for view, feature in VIEWS.items() if feature.section}
"""Those that the visualiser has."""
ALL_PANELS = {view: feature for view, feature in VIEWS.items() if view != MAIN_VIEW}

__all__ = ["ALL_PANELS", "PANELS", "Options", "draw_panel"]


def draw_panel(model: Model, options: Options, strict: bool = False) -> dict[str, str]:
    """`Panel` in static/js/types.d.ts. If `strict`, a bad option is raised."""
    if options.panel not in ALL_PANELS:
        raise ModelError(Problem("view", f"There is no view {quote(options.panel)}."))
    module = module_of(ALL_PANELS[options.panel], "panel")
    controls = {"controls": module.controls(model, options)}
    try:
        return controls | {"body": module.body(model, options)}
    except ModelError as error:
        if strict:
            raise
        return controls | {"problem": str(error)}

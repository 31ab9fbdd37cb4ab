"""The bar as a view. Its HTML is part of the first figure, so it has no `controls` or `body`."""

from ...model.model import Model
from ...render.options import Options
from ...render.svg import Drawing, Theme
from .image import bar_drawing


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    return bar_drawing(model, theme)

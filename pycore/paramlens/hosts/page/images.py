"""A link as an image. The page, the terminal and the build all draw with these."""

from ...errors import ModelError, Problem
from ...features.count.image import bar_drawing
from ...model.model import Model
from ...render import svg as image
from ...render.svg import THEMES, Drawing, Theme
from ...sources.links import Params
from .link import Link
from .panels import panel_module

WITH_AN_IMAGE = ("bar", "picture", "sweep", "compare", "overview")
CARD = (1200, 630)


def theme_of(link: Link) -> Theme:
    return THEMES["dark" if link.theme == "dark" else "light"]


def draw(link: Link) -> Drawing:
    if link.view not in WITH_AN_IMAGE:
        message = f"The view {link.view} has no image. These do: {', '.join(WITH_AN_IMAGE)}."
        raise ModelError(Problem("view", message))
    if link.view == "bar":
        return bar_drawing(link.model, theme_of(link))
    drawing: Drawing = panel_module(link.view).drawing(link.model, link.options(), theme_of(link))
    return drawing


def drawing_of(params: Params) -> Drawing:
    return draw(Link.of(params))


def svg_of(params: Params) -> str:
    link = Link.of(params)
    return image.standalone(draw(link), theme_of(link))


def social_svg(model: Model) -> str:
    """The bar, in the shape that link previews have. Its notes would be too small to read."""
    theme = THEMES["light"]
    return image.standalone(bar_drawing(model, theme)._replace(note=""), theme, CARD)

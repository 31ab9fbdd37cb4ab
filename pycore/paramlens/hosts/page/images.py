"""A link as an image. The page, the terminal and the build all draw with these."""

from ...errors import ModelError, Problem
from ...features.registry import MAIN_VIEW, VIEWS, module_of
from ...model.model import Model
from ...render import svg as image
from ...render.options import Options
from ...render.svg import THEMES, Drawing, Theme
from ...sources.links import Params
from .link import Link

WITH_AN_IMAGE = tuple(view for view, feature in VIEWS.items() if feature.has_image)
CARD = (1200, 630)


def theme_of(link: Link) -> Theme:
    return THEMES["dark" if link.theme == "dark" else "light"]


def draw(link: Link) -> Drawing:
    if link.view not in WITH_AN_IMAGE:
        message = f"The view {link.view} has no image. These do: {', '.join(WITH_AN_IMAGE)}."
        raise ModelError(Problem("view", message))
    return _drawing(link.model, link.options(), theme_of(link))


def _drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    drawing: Drawing = module_of(VIEWS[options.panel], "panel").drawing(model, options, theme)
    return drawing


def drawing_of(params: Params) -> Drawing:
    return draw(Link.of(params))


def svg_of(params: Params) -> str:
    link = Link.of(params)
    return image.standalone(draw(link), theme_of(link))


def social_svg(model: Model) -> str:
    """The bar, in the shape that link previews have. Its notes would be too small to read."""
    theme = THEMES["light"]
    drawing = _drawing(model, Options(MAIN_VIEW), theme)
    return image.standalone(drawing._replace(note=""), theme, CARD)

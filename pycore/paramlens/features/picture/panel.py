"""The model drawn to scale. Its one option, `focus`, is the path of the part to look inside."""

from functools import partial

from ...model.model import Model
from ...model.settings import SETTINGS, Number
from ...model.valid_values import nearest
from ...render.controls import sets
from ...render.markup import Markup, el, join
from ...render.options import Options
from ...render.svg import Drawing, Theme
from ...render.words import describe
from .figure import figure_html
from .layout import lay_out
from .marks import Attributes
from .poster import SHEET, poster
from .scene import NARROW, WIDE

NUDGES = {"layers": "Layers", "width": "Width", "vocab": "Vocabulary", "experts": "Experts"}


def controls(model: Model, options: Options) -> Markup:
    """A few changes to try, near enough to the picture to watch it move."""
    settings = model.settings
    steppers = join(
        el(
            "span.picture-nudge",
            _nudge(model, key, double=False),
            label,
            _nudge(model, key, double=True),
            data_key=key,
        )
        for key, label in NUDGES.items()
        if key in settings and not (options.narrow and key == "experts")  # Two lines at most.
    )
    if "tied" not in settings:
        return steppers
    label, value = ("Untie the head", 0) if settings["tied"] else ("Tie the head", 1)
    tie = el("button", label, type="button", class_="chip", data_set="tied", value=value)
    return join(tie, steppers)


def body(model: Model, options: Options) -> Markup:
    picture = lay_out(model, options.text("focus"), NARROW if options.narrow else WIDE)
    return figure_html(picture, model.inventory, _name(model), partial(sets, options, "focus"))


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    picture = lay_out(model, options.text("focus"), SHEET)
    return poster(picture, model.inventory, _name(model), theme)


def _name(model: Model) -> str:
    name = describe(model)
    return name[0].upper() + name[1:] if name.startswith(("a custom", "your ")) else name


def _nudge(model: Model, key: str, double: bool) -> Markup:
    """Halves or doubles a setting, as nearly as the others allow."""
    setting, now = SETTINGS[key], model.value(key)
    wanted = max(2 * now, 1) if double else now // 2
    value = nearest(model, setting, wanted) if isinstance(setting, Number) else None
    moves = value is not None and (value > now if double else 0 < value < now)
    action: Attributes = {"data_set": key, "value": value} if moves else {"aria_disabled": True}
    label, sign = ("Double", "×2") if double else ("Halve", "½")
    name = f"{label} {NUDGES[key].lower()}, {sign}"
    return el("button", sign, type="button", **action, aria_label=name)

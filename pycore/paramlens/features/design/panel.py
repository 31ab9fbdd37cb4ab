"""Design to a budget. Options: `budget`, `count`, `like`, and any setting, as a pin."""

from ...model import fields as f
from ...model.model import Model
from ...model.settings import OFF, SETTINGS, Choice, Number, show
from ...render.controls import button, segmented, select, sets, text_field
from ...render.markup import escape
from ...render.options import Options
from ...render.words import as_html
from ...sources.presets import DEFAULT, entries, is_preset, preset
from . import words as design_words
from .brief import SIZES, Brief
from .budget import COUNTS, read_budget
from .cards import cards_html
from .search import design
from .shortfall import Shortfall, shortfall

IN_PLAIN_VIEW = ("vocab", "tied")


def controls(model: Model, options: Options) -> str:
    name = options.text("like")
    like = preset(name) if is_preset(name) else _followed(model)
    has = like.blueprint.settings
    usual = f"This {model.family.title}" if model.has_config else _followed(model).family.title
    families = {"": usual} | {n: e.title for n, e in entries().items()}
    counts = {count: count.capitalize() for count in COUNTS}
    folded = sorted((key for key in has if key not in IN_PLAIN_VIEW), key=lambda k: k not in SIZES)
    pinned = ", ".join(SETTINGS[key].label for key in folded if options.text(key))
    pins = "".join(_pin(like, options, key) for key in folded)
    return (
        text_field(options, "budget", "Budget", _usual_budget(like))
        + (_pin(like, options, "vocab") if "vocab" in has else "")
        + select(options, "like", "Shaped like", families)
        + (_tying(like, options) if "tied" in has else "")
        + _captioned("count", "Budget counts", segmented(options, "count", "Budget counts", counts))
        + f'<details class="design-pins" data-key="pins"><summary>'
        f"{f'Pinned: {pinned}' if pinned else 'Pin other settings'}</summary>"
        f'<div class="options">{pins}</div></details>'
    )


def shaped_like(model: Model, options: Options) -> Model:
    return preset(options.text("like")) if options.text("like") else _followed(model)


def body(model: Model, options: Options) -> str:
    like = shaped_like(model, options)
    budget = read_budget(
        options.text("budget", _usual_budget(like)), options.choice("count", COUNTS)
    )
    # A pin that this family has no use for waits for one that has.
    pins = {key: text for key in like.blueprint.settings if (text := options.text(key))}
    brief = Brief(like, pins)
    candidates = design(brief, budget)
    if not candidates:
        return _nothing_fits(shortfall(brief, budget), options)
    headline = design_words.finding(brief, budget, candidates)
    cards = cards_html(candidates, budget, model, options.narrow)
    return _finding(headline, as_html(design_words.trade_off(budget, candidates))) + cards


def _finding(headline: str, detail: str) -> str:
    return (
        f'<div role="status"><p class="takeaway">{escape(headline)}</p> '
        f'<p class="lede">{detail}</p></div>'
    )


def _followed(model: Model) -> Model:
    """A checkpoint alone has no sizes to follow."""
    return model if model.has_config else preset(DEFAULT)


def _usual_budget(like: Model) -> str:
    """Towers keep their size, and most are larger than a small model."""
    return "3B" if like.inventory.roles["tower"] else "150M"


def _pin(like: Model, options: Options, key: str) -> str:
    setting, value = SETTINGS[key], like.value(key)
    if isinstance(setting, Number):
        return text_field(options, key, setting.label, "any" if key in SIZES else show(value))
    labels = setting.options if isinstance(setting, Choice) else {"1": "On", "0": "Off"}
    return select(options, key, setting.label, {"": f"({labels[str(value)]})", **labels})


def _tying(like: Model, options: Options) -> str:
    """Both buttons pin: loading a design changes the model that an unpinned one would follow."""
    tied = options.text("tied", str(like.values[f.tied])).lower() not in OFF
    buttons = "".join(
        f'<button type="button" {sets(options, "tied", str(int(state)))} '
        f'aria-pressed="{str(state == tied).lower()}">{label}</button>'
        for state, label in ((True, "Tied"), (False, "Untied"))
    )
    group = f'<div class="segmented" role="group" aria-label="Output head">{buttons}</div>'
    return _captioned("tied", "Output head", group)


def _captioned(key: str, caption: str, group: str) -> str:
    label = f'<span aria-hidden="true">{caption}</span>'
    return f'<div class="option" data-key="{key}">{label}{group}</div>'


def _nothing_fits(why: Shortfall, options: Options) -> str:
    remedies = "".join(
        button(options, key, "" if value is None else show(value), advice[0].upper() + advice[1:])
        for advice, key, value in why.remedies
    )
    headline, _, figures = why.reason.partition(". ")
    detail = escape(figures) + (" Any one of these would help:" if len(why.remedies) > 1 else "")
    return f'{_finding(f"{headline}.", detail)}<p class="chips">{remedies}</p>'

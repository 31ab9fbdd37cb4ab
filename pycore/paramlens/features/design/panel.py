"""Design to a budget. Options: `budget`, `count`, `like`, and any setting, as a pin."""

from ...model import fields as f
from ...model.model import Model
from ...model.settings import OFF, SETTINGS, Choice, Number, show
from ...numerals import exact
from ...render.controls import button, segmented, select, text_field
from ...render.markup import Markup, el, hundredths, join, opening_chip
from ...render.options import Options
from ...render.preset_menu import language_models, preset_menu
from ...render.words import Finding, as_html, label
from ...sources.links import format_link, to_link
from ...sources.pins import from_pin, read_pins, to_pin, write_pins
from ...sources.presets import DEFAULT, preset
from ..count.bar import segments, strip_html
from . import words as design_words
from .brief import COUNTS, SIZES, Budget, read_budget
from .search import Candidate, design
from .shortfall import Shortfall, shortfall
from .trainers import TRAINERS, as_gpt2, brief_for

IN_PLAIN_VIEW = ("vocab", "tied")
_TRAINER_LABELS = {name: trainer.label for name, trainer in TRAINERS.items()}
TALLEST_PX, TALLEST_ON_A_PHONE_PX = 128, 84
PITCHES_PX = (2, 12)
"""The least and most height for one layer. Below the least, layers are not told apart."""


def controls(model: Model, options: Options) -> Markup:
    chosen = read_pins(options.text("like")).models
    like = chosen[0] if chosen else _followed(model)
    trainer = TRAINERS.get(options.text("trainer"))
    like = as_gpt2(like) if trainer else like
    has = _open_to_choice(like, options)
    usual = f"This {model.family.title}" if model.has_config else _followed(model).family.title
    menu = preset_menu(
        "design.like",
        "Shaped like",
        usual,
        language_models(),
        to_pin(like) if chosen else "",
        caption=True,
        takes="language",
        shown=label(like) if chosen else "",
    )
    counts = {count: count.capitalize() for count in COUNTS}
    folded = sorted((key for key in has if key not in IN_PLAIN_VIEW), key=lambda k: k not in SIZES)
    pinned = ", ".join(SETTINGS[key].label for key in folded if options.text(key))
    return join(
        text_field(options, "budget", "Budget", _usual_budget(like)),
        "vocab" in has and _pin(like, options, "vocab"),
        select(options, "trainer", "To train with", {"": "transformers", **_TRAINER_LABELS}),
        None if trainer else menu,
        "tied" in has and _tying(like, options),
        _captioned("count", "Budget counts", segmented(options, "count", "Budget counts", counts)),
        el(
            "details.design-pins",
            el("summary", f"Fixed: {pinned}" if pinned else "Fix other settings"),
            el("div.options", (_pin(like, options, key) for key in folded)),
            data_key="pins",
        ),
    )


def shaped_like(model: Model, options: Options) -> Model:
    like = from_pin(options.text("like")) if options.text("like") else _followed(model)
    return as_gpt2(like) if options.text("trainer") in TRAINERS else like


def _open_to_choice(like: Model, options: Options) -> list[str]:
    trainer = TRAINERS.get(options.text("trainer"))
    return [key for key in like.blueprint.settings if not (trainer and key in trainer.fixes)]


def body(model: Model, options: Options) -> Markup:
    like = shaped_like(model, options)
    budget = read_budget(
        options.text("budget", _usual_budget(like)), options.choice("count", COUNTS)
    )
    # Pins for settings that this family or trainer lacks are ignored, but stay in the link.
    pins = {key: text for key in _open_to_choice(like, options) if (text := options.text(key))}
    brief = brief_for(options.text("trainer"), like, pins)
    candidates = design(brief, budget)
    if not candidates:
        return _nothing_fits(shortfall(brief, budget), options)
    cards = cards_html(candidates, budget, model, options.narrow, options.text("trainer"))
    return join(_status(design_words.finding(brief, budget, candidates)), cards)


def _status(finding: Finding) -> Markup:
    headline, detail = map(as_html, finding)
    return el("div", el("p.takeaway", headline), " ", el("p.lede", detail), role="status")


def _followed(model: Model) -> Model:
    """A checkpoint alone has no sizes to follow."""
    return model if model.has_config else preset(DEFAULT)


def _usual_budget(like: Model) -> str:
    """Towers keep their size, and most are larger than a small model."""
    return "3B" if like.inventory.roles["tower"] else "150M"


def _pin(like: Model, options: Options, key: str) -> Markup:
    setting, value = SETTINGS[key], like.value(key)
    if isinstance(setting, Number):
        return text_field(options, key, setting.label, "any" if key in SIZES else show(value))
    labels = setting.options if isinstance(setting, Choice) else {"1": "On", "0": "Off"}
    return select(options, key, setting.label, {"": f"({labels[str(value)]})", **labels})


def _tying(like: Model, options: Options) -> Markup:
    """Both buttons pin: loading a design changes the model that an unpinned one would follow."""
    tied = options.text("tied", str(like.values[f.tied])).lower() not in OFF
    buttons = (
        button(options, "tied", value, text, kind="", aria_pressed=pressed)
        for text, value, pressed in (("Tied", "1", tied), ("Untied", "0", not tied))
    )
    group = el("div.segmented", buttons, role="group", aria_label="Output head")
    return _captioned("tied", "Output head", group)


def _captioned(key: str, caption: str, group: Markup) -> Markup:
    return el("div.option", el("span", caption, aria_hidden=True), group, data_key=key)


def _nothing_fits(why: Shortfall, options: Options) -> Markup:
    remedies = (
        button(options, key, "" if value is None else show(value), advice[0].upper() + advice[1:])
        for advice, key, value in why.remedies
    )
    headline, _, figures = why.reason.partition(". ")
    detail = figures + (" Any one of these would help:" if len(why.remedies) > 1 else "")
    return join(_status(Finding(f"{headline}.", detail)), el("p.chips", remedies))


def cards_html(
    candidates: list[Candidate], budget: Budget, current: Model, narrow: bool, trainer: str = ""
) -> Markup:
    widest = max(candidate.model.values[f.width] for candidate in candidates)
    deepest = max(1, *(_depth(candidate.model) for candidate in candidates))
    room = TALLEST_ON_A_PHONE_PX if narrow else TALLEST_PX
    striped = room // deepest >= PITCHES_PX[0]
    pitch = min(room // deepest, PITCHES_PX[1]) if striped else room / deepest
    cards = []
    for index, candidate in enumerate(candidates):
        model = candidate.model
        size = f"width:{hundredths(model.values[f.width] / widest)}%"
        size += f";height:{round(_depth(model) * pitch)}px"
        stack = el("span.design-stack", el("i", style=size), aria_hidden=True)
        loaded = (
            model.blueprint.data == current.blueprint.data and model.settings == current.settings
        )
        name = design_words.character(index, candidates)
        onward = _onward(model, [other.model for other in candidates], loaded, trainer)
        cards.append(el("li", _card(candidate, budget, stack, name, loaded), onward))
    scale = f"--tallest:{round(deepest * pitch)}px;--pitch:{pitch if striped else 2 * room}px"
    return el("ol.designs", cards, style=scale)


def _depth(model: Model) -> int:
    stacks = {"layers", "decoder_layers"}.intersection(model.blueprint.settings)
    return sum(model.value(key) for key in stacks)


def _card(candidate: Candidate, budget: Budget, stack: Markup, name: str, loaded: bool) -> Markup:
    model, inventory = candidate.model, candidate.model.inventory
    shares = (
        el("span", el("b", part.label), " ", share if part.total else "tied", data_part=part.key)
        for part, _, _, share in segments(inventory)
        if part.key != "rest"
    )
    sizes = join((el("span", detail) for detail in design_words.details(model)), separator=" ")
    spent = (el("strong", exact(candidate.spent)), f" {budget.unit}")
    lines = (
        join(stack, el("em", name)),
        el("strong.design-outline", design_words.outline(model)),
        el("span.design-sizes", sizes),
        join(strip_html(inventory), el("span.design-shares", ((s, " ") for s in shares))),
        el("span.design-spent", spent, el("br"), design_words.use(budget, candidate)),
        el("span.chip", "✓ Loaded" if loaded else "Load"),
    )
    link = f"#{to_link(model)}"
    return el("a", join(lines, separator=" "), href=link, data_opens=True, aria_current=loaded)


def _onward(model: Model, designs: list[Model], loaded: bool, trainer: str) -> Markup:
    """Compare all sets the other designs against this one."""
    pins = write_pins([model, *(other for other in designs if other is not model)])
    links = {
        "Compare all": {"view": "compare", "compare.models": pins} if len(designs) > 1 else {},
        "Export →": {"view": "export", "export.format": trainer} if loaded else {},
    }
    chips = (
        opening_chip(format_link({key: text for key, text in to.items() if text}), label)
        for label, to in links.items()
        if to
    )
    return el("p.design-onward", chips)

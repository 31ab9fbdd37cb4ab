"""Designs side by side: each a stack of layers drawn to one scale, its split, and a link."""

from ...model import fields as f
from ...model.model import Model
from ...numerals import exact
from ...render.markup import Markup, el, hundredths, join
from ...sources.links import to_link
from ..count.bar import segments, strip_html
from . import words as design_words
from .budget import Budget
from .search import Candidate

TALLEST_PX, TALLEST_ON_A_PHONE_PX = 128, 84
PITCHES_PX = (2, 12)
"""The least and most height for one layer. Below the least, layers are not told apart."""


def cards_html(candidates: list[Candidate], budget: Budget, current: Model, narrow: bool) -> Markup:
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
        cards.append(_card(candidate, budget, stack, name, loaded))
    scale = f"--tallest:{round(deepest * pitch)}px;--pitch:{pitch if striped else 2 * room}px"
    return el("ol.designs", cards, style=scale)


def _depth(model: Model) -> int:
    stacks = {"layers", "decoder_layers"}.intersection(model.blueprint.settings)
    return sum(model.value(key) for key in stacks)


def _card(candidate: Candidate, budget: Budget, stack: Markup, name: str, loaded: bool) -> Markup:
    model, inventory = candidate.model, candidate.model.inventory
    shares = (
        (el("span", el("b", part.label), " ", share if part.total else "tied", data_part=part.key), " ")
        for part, _, _, share in segments(inventory)
        if part.key != "rest"
    )
    sizes = join((el("span", detail) for detail in design_words.details(model)), separator=" ")
    spent = (el("strong", exact(candidate.spent)), f" {budget.unit}")
    lines = (
        join(stack, el("em", name)),
        el("strong.design-outline", design_words.outline(model)),
        el("span.design-sizes", sizes),
        join(strip_html(inventory), el("span.design-shares", shares)),
        el("span.design-spent", spent, el("br"), design_words.use(budget, candidate)),
        el("span.chip", "✓ Loaded" if loaded else "Load"),
    )
    link = f"#{to_link(model)}"
    card = el("a", join(lines, separator=" "), href=link, data_opens=True, aria_current=loaded)
    export = el("a.chip.design-onward", "Export ↓", href="#view=export", data_opens=True)
    return el("li", card, loaded and export)

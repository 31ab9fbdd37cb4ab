"""Designs side by side: each a stack of layers drawn to one scale, its split, and a link."""

from ...model import fields as f
from ...model.model import Model
from ...numerals import exact
from ...render.markup import escape, hundredths
from ...sources.links import to_link
from ..count.bar import segments, strip_html
from . import words as design_words
from .budget import Budget
from .search import Candidate

TALLEST_PX, TALLEST_ON_A_PHONE_PX = 128, 84
PITCHES_PX = (2, 12)
"""The least and most height for one layer. Below the least, layers are not told apart."""


def cards_html(candidates: list[Candidate], budget: Budget, current: Model, narrow: bool) -> str:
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
        stack = f'<span class="design-stack" aria-hidden="true"><i style="{size}"></i></span>'
        loaded = (
            model.blueprint.data == current.blueprint.data and model.settings == current.settings
        )
        name = design_words.character(index, candidates)
        cards.append(_card(candidate, budget, stack, name, loaded))
    scale = f"--tallest:{round(deepest * pitch)}px;--pitch:{pitch if striped else 2 * room}px"
    return f'<ol class="designs" style="{scale}">{"".join(cards)}</ol>'


def _depth(model: Model) -> int:
    stacks = {"layers", "decoder_layers"}.intersection(model.blueprint.settings)
    return sum(model.value(key) for key in stacks)


def _card(candidate: Candidate, budget: Budget, stack: str, name: str, loaded: bool) -> str:
    model, inventory = candidate.model, candidate.model.inventory
    shares = "".join(
        f'<span data-part="{part.key}"><b>{part.label}</b> '
        f"{escape(share) if part.total else 'tied'}</span> "
        for part, _, _, share in segments(inventory)
        if part.key != "rest"
    )
    used = escape(design_words.use(budget, candidate))
    details = " ".join(f"<span>{detail}</span>" for detail in design_words.details(model))
    onward = '<a class="chip design-onward" href="#view=export" data-opens>Export ↓</a>'
    return (
        f'<li><a href="#{escape(to_link(model))}" data-opens aria-current="{str(loaded).lower()}">'
        f"{stack}<em>{name}</em> "
        f'<strong class="design-outline">{design_words.outline(model)}</strong> '
        f'<span class="design-sizes">{details}</span> {strip_html(inventory)}'
        f'<span class="design-shares">{shares}</span> '
        f'<span class="design-spent"><strong>{exact(candidate.spent)}</strong> '
        f"{budget.unit}<br>{used}</span> "
        f'<span class="chip">{"✓ Loaded" if loaded else "Load"}</span></a>'
        f"{onward if loaded else ''}</li>"
    )

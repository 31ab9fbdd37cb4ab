"""The gallery's cards, and the catalogue that the page's model picker lists."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from paramlens.features.count.bar import strip_html
from paramlens.model.parts import GROUPS, parts
from paramlens.model.registry import all_families
from paramlens.numerals import short
from paramlens.render.notes import month
from paramlens.render.preset_menu import language_models
from paramlens.sources.presets import entries, preset

from .site_presets import own_names

FEATURED = (
    "llama-3-8b",
    "qwen3-0.6b",
    "gemma-3-1b",
    "gpt-oss-20b",
    "deepseek-v3",
    "gpt3-175b",
    "kimi-k2",
    "mixtral-8x7b",
    "bert-base",
    "pythia-70m",
    "mamba-2.8b",
    "t5-small",
)
"""Shown before anyone searches: well known, and as unlike each other as can be."""


class Card(NamedTuple):
    name: str
    title: str
    size: str
    credit: str
    keywords: str
    """What a search matches, besides its names and its year."""
    strip: str


def cards() -> list[Card]:
    """A site's own models, the featured ones, then the others from the newest."""
    newest_first = sorted(entries(), key=lambda name: entries()[name].released, reverse=True)
    return [_card(name) for name in dict.fromkeys([*featured(), *newest_first])]


def catalogue_script() -> str:
    """`Catalogue` in static/js/types.d.ts. A series' sizes keep the gallery's order."""
    of_text = language_models()
    models = [
        _card(name)._asdict()
        | {"series": entry.series, "button": entry.size, "publisher": entry.publisher}
        | {"isLanguage": name in of_text}
        for name, entry in entries().items()
    ]
    catalogue = {
        "models": models,
        "order": [card.name for card in cards()],
        "featured": len(featured()),
        "types": [family.model_type for family in all_families()],
    }
    text = json.dumps(catalogue, separators=(",", ":")).replace("<", "\\u003c")
    return f"self.paramlensCatalogue={text}"


def featured() -> list[str]:
    own = own_names()
    names = dict.fromkeys([*own, *(name for name in FEATURED if name in entries())])
    return list(names)[: max(len(own), len(FEATURED))]


def legend(names: Iterable[str] = ()) -> dict[str, str]:
    """Of the parts that these presets have, or that any has."""
    shown = {part.key for name in names or entries() for part in parts(preset(name).inventory)}
    return {key: label for key, (label, _) in GROUPS.items() if key in shown - {"rest"}}


def _card(name: str) -> Card:
    entry, inventory = entries()[name], preset(name).inventory
    roles = inventory.roles
    credit = f"{entry.publisher}, {month(entry.released)}"
    kinds = {
        "moe mixture experts": inventory.routing,
        "dense": not inventory.routing,
        "state space ssm": roles["state_space"],
        "hybrid": roles["state_space"] and roles["attention"],
        "tower multimodal": roles["tower"],
        "vision image": any(t.name.startswith("vision") for t in inventory.tensors),
    }
    active = f", {short(inventory.active)} active" if inventory.routing else ""
    return Card(
        name,
        entry.title,
        short(inventory.total) + active,
        credit,
        " ".join([entry.publisher, *(words for words, applies in kinds.items() if applies)]),
        strip_html(inventory),
    )

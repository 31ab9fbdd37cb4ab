"""Named places on a sweep's axis: this model, and well-known tokenizers."""

from typing import NamedTuple

from ...model.inventory import Inventory
from ...model.parts import TABLES, total_of
from ...model.settings import VOCAB
from ...numerals import exact, percent, short
from .layout import Layout
from .words import amount

TOKENIZERS = {
    "Gemma 3": 262_144,
    "Qwen3": 151_936,
    "Llama 3": 128_256,
    "GPT-2": 50_257,
    "Llama 2": 32_000,
    "Bytes": 256,
}
"""Rows in each model's token table, from its config.json. Largest first, so leaders never cross."""


class Mark(NamedTuple):
    name: str
    value: int
    x: float
    size: str
    share: str
    """Along the vocabulary, what embeddings and head hold there."""


def tokenizer_marks(layout: Layout) -> list[Mark]:
    return [
        Mark(name, vocab, layout.x(vocab), exact(vocab), _tables(layout, at))
        for name, vocab in TOKENIZERS.items()
        if layout.setting is VOCAB and (at := layout.curve.at(vocab))
    ]


def own_mark(layout: Layout) -> Mark:
    value = layout.model.value(layout.setting.key)
    size = exact(value) if layout.low <= value <= layout.high else f"{short(value)}, off the scale"
    if layout.setting is not VOCAB:
        return Mark(
            "This model", value, layout.x(value), f"has {amount(layout.setting, value)}", ""
        )
    return Mark("This model", value, layout.x(value), size, _tables(layout, layout.model.inventory))


def _tables(layout: Layout, at: Inventory) -> str:
    held = total_of(at, *TABLES)
    return short(held) if layout.counts else percent(held, at.total)

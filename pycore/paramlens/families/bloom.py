from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.compose import layers, norm
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import FEED_FORWARD, FOUR_TIMES_WIDTH
from ..model.family import Family
from ..model.fields import with_defaults
from . import _gpt, _n_embed

FIELDS = with_defaults(_gpt.FIELDS, vocab=250_880, layers=2, heads=8) | {
    "context": 2048,  # What BLOOM was trained on. ALiBi sets no limit, so the config has no key.
    "width": _n_embed.width(64),
    "ffn": FOUR_TIMES_WIDTH,
    "positions": "none",
}

FAMILY = Family(
    "bloom",
    "BLOOM",
    FIELDS,
    stack(norm("embedding.norm", "After embedding"), layers(FUSED_ATTENTION, FEED_FORWARD, NORMS)),
    _gpt.classes("Bloom"),
)

from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import llama

FIELDS = with_defaults(
    llama.FIELDS,
    vocab=128_256,
    context=32_768,
    width=2048,
    layers=36,
    heads=16,
    kv_heads=4,
    tied=True,
)

FAMILY = Family(
    "smollm3",
    "SmolLM3",
    FIELDS,
    decoder(),
    decoder_classes("SmolLM3", "sequence", "token", "answers"),
)

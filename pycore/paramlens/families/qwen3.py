from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import llama

FIELDS = with_defaults(
    llama.FIELDS, vocab=151_936, context=32_768, kv_heads=32, head_dim=128, ffn=22_016
) | {"ffn_bias": 0}

FAMILY = Family(
    "qwen3",
    "Qwen3",
    FIELDS,
    decoder(group(ATTENTION, HEAD_NORMS)),
    decoder_classes("Qwen3", "sequence", "token", "answers"),
)

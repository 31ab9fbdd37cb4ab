"""Qwen1.5, Qwen2 and Qwen2.5: Llama with biases on queries, keys and values alone."""

from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import llama

FIELDS = (
    with_defaults(llama.FIELDS, vocab=151_936, context=32_768, kv_heads=32, ffn=22_016)
    | llama.NO_BIASES
    | {"qkv_bias": 1}
)

FAMILY = Family(
    "qwen2", "Qwen2", FIELDS, decoder(), decoder_classes("Qwen2", "sequence", "token", "answers")
)

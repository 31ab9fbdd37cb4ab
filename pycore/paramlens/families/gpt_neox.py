"""GPT-NeoX and Pythia."""

from ..model.blocks.attention import FUSED_ATTENTION, ONE_PER_HEAD, WIDTH_OVER_HEADS
from ..model.blocks.decoder import decoder
from ..model.family import Family
from ..model.fields import with_defaults
from . import _gpt, llama

FIELDS = with_defaults(
    llama.FIELDS,
    vocab=50_432,
    width=6144,
    layers=44,
    heads=64,
    ffn=24_576,
    qkv_bias=True,
    output_bias=True,
) | {
    "kv_heads": ONE_PER_HEAD,
    "head_dim": WIDTH_OVER_HEADS,
    "ffn_bias": 1,
    "gated": 0,
    "norm": "layer",
}

FAMILY = Family("gpt_neox", "GPT-NeoX", FIELDS, decoder(FUSED_ATTENTION), _gpt.classes("GPTNeoX"))

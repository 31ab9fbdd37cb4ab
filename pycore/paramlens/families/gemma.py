from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import llama

FIELDS = with_defaults(
    llama.FIELDS,
    vocab=256_000,
    context=8192,
    width=3072,
    layers=28,
    heads=16,
    kv_heads=16,
    head_dim=256,
    ffn=24_576,
    tied=True,
) | {"ffn_bias": 0}

FAMILY = Family("gemma", "Gemma", FIELDS, decoder(), decoder_classes("Gemma", "sequence", "token"))

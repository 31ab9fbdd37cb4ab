from ..model.blocks.compose import group
from ..model.blocks.decoder import NORMS, NORMS_AFTER, decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import llama

FIELDS = with_defaults(
    llama.FIELDS,
    vocab=151_552,
    context=131_072,
    layers=40,
    kv_heads=2,
    head_dim=128,
    ffn=13_696,
    qkv_bias=True,
) | {"output_bias": 0, "ffn_bias": 0}

FAMILY = Family(
    "glm4",
    "GLM-4",
    FIELDS,
    decoder(norms=group(NORMS, NORMS_AFTER)),
    decoder_classes("Glm4", "sequence", "token"),
)

"""Command R7B and Command A."""

from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.blocks.norm_variants import PARALLEL_NORM, without_norm_biases
from ..model.family import Family
from ..model.fields import omit, with_defaults
from . import llama

FIELDS = with_defaults(
    omit(llama.FIELDS, "norm"),
    vocab=256_000,
    context=8192,
    width=8192,
    layers=40,
    heads=64,
    ffn=22_528,
    tied=True,
) | {"ffn_bias": 0}

FAMILY = Family(
    "cohere2",
    "Cohere 2",
    FIELDS,
    without_norm_biases(decoder(norms=PARALLEL_NORM)),
    decoder_classes("Cohere2"),
)

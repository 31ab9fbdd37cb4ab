"""Phi-3, Phi-3.5 and Phi-4."""

from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import llama

FAMILY = Family(
    "phi3",
    "Phi-3",
    with_defaults(llama.FIELDS, vocab=32_064, context=4096, width=3072, ffn=8192) | llama.NO_BIASES,
    decoder(FUSED_ATTENTION),
    decoder_classes("Phi3", "sequence", "token"),
)

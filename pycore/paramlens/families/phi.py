"""Phi-1, Phi-1.5 and Phi-2."""

from ..model.blocks.attention import ATTENTION, HEAD_NORMS, WIDTH_OVER_HEADS
from ..model.blocks.compose import group, using, when
from ..model.blocks.decoder import decoder
from ..model.blocks.heads import BIASED_LANGUAGE_MODEL, decoder_classes
from ..model.blocks.norm_variants import PARALLEL_NORM
from ..model.family import Family
from ..model.fields import Flag, with_defaults
from . import llama

FIELDS = with_defaults(llama.FIELDS, vocab=51_200, width=2048, layers=24, ffn=8192) | {
    "qkv_bias": 1,
    "output_bias": 1,
    "ffn_bias": 1,
    "gated": 0,
    "norm": "layer",
    "qk_norm": Flag("qk_layernorm", False),
}

# These norms are width ÷ heads wide, whatever head_dim says.
_QK_NORMS = when("qk_norm", using(HEAD_NORMS, head_dim=WIDTH_OVER_HEADS.compute))

FAMILY = Family(
    "phi",
    "Phi",
    FIELDS,
    decoder(group(ATTENTION, _QK_NORMS), norms=PARALLEL_NORM),
    decoder_classes("Phi", "sequence", "token", model=BIASED_LANGUAGE_MODEL),
)

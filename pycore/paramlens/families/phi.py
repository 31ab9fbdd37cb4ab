"""Phi-1, Phi-1.5 and Phi-2."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS, WIDTH_OVER_HEADS
from ..model.blocks.compose import group, using, when
from ..model.blocks.decoder import PARALLEL_NORM
from ..model.blocks.heads import BIASED_DECODER_HEADS
from ..model.readers import Flag
from ._decoders import ALL_BIASES, decoder

# These norms are width ÷ heads wide, whatever head_dim says.
_QK_NORMS = when(f.qk_norm, using(HEAD_NORMS, {f.head_dim: WIDTH_OVER_HEADS}))

phi = decoder.derive(
    "phi",
    "Phi",
    fields={
        **ALL_BIASES,
        f.gated: 0,
        f.norm: "layer",
        f.qk_norm: Flag("qk_layernorm"),
        f.rotates_whole_pairs: 1,
    },
    attention=group(ATTENTION, _QK_NORMS),
    norms=PARALLEL_NORM,
    heads=BIASED_DECODER_HEADS,
)

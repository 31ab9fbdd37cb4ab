from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group, when
from ..model.blocks.heads import DECODER_HEADS
from ..model.readers import Flag
from .gpt_neox import gpt_neox

persimmon = gpt_neox.derive(
    "persimmon",
    "Persimmon",
    fields={
        f.qkv_bias: 1,
        f.output_bias: 1,
        f.heads_divide_width: 1,
        f.rotates_whole_pairs: 1,
        f.qk_norm: Flag("qk_layernorm"),
    },
    attention=group(FUSED_ATTENTION, when(f.qk_norm, HEAD_NORMS)),
    heads=DECODER_HEADS,
)

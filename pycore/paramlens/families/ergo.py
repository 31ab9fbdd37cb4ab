"""Ergo: ungated experts that each have a norm, and gates on the residual stream."""

from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION, HEAD_NORMS, WIDTH_OVER_HEADS
from ..model.blocks.compose import group, norm_after, scale_after, weights, within
from ..model.blocks.decoder import SANDWICH_NORMS
from ..model.blocks.feed_forward import EXPERTS, listed_ffn_kinds, shared_expert
from ..model.blocks.heads import NO_HEAD, output_table
from ..model.family import Head
from ..model.layers import AFTER
from ..model.readers import Size
from ..model.windows import Window, all_but_every
from ._decoders import EXPERT_SIZES, decoder

_EXPERT_NORMS = weights(
    "experts.norm.weight",
    "After each expert, scale",
    "norm",
    f.experts,
    f.width,
    kind="norm_scale",
    step=AFTER,
)

ergo = decoder.derive(
    "ergo",
    "Ergo",
    fields={
        **listed_ffn_kinds(Size("num_dense_blocks")),
        f.head_dim: WIDTH_OVER_HEADS,
        f.ffn: Size("first_dense_intermediate_size"),
        f.gated: 0,
        f.tied: 0,
        **EXPERT_SIZES,
        f.shared_ffn: Size("shared_intermediate_size"),
    },
    attention=group(FUSED_ATTENTION, HEAD_NORMS),
    experts=group(
        EXPERTS,
        within("experts", _EXPERT_NORMS),
        shared_expert(),
        norm_after("shared", "shared.norm", "After the shared expert"),
    ),
    norms=group(
        SANDWICH_NORMS,
        scale_after("attention", "attention_residual", "Residual gate", "residual.gate"),
        scale_after("ffn", "ffn_residual", "Residual gate", "residual.gate"),
    ),
    heads={"ForCausalLM": Head(output_table()), "Model": NO_HEAD},
    window=Window(all_but_every(4, "global_attention_every_n_layers")),
)

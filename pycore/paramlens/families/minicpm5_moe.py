from ..model import fields as f
from ..model.blocks.attention import ATTENTION, output_gate
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.readers import Size
from ._decoders import decoder
from ._deepseek import EXPERT_FIELDS, RANKS_GROUPS_BY_BEST_TWO, ROUTED_AND_SHARED

minicpm5_moe = decoder.derive(
    "minicpm5_moe",
    "MiniCPM5 MoE",
    fields={
        **EXPERT_FIELDS,
        **RANKS_GROUPS_BY_BEST_TWO,
        **listed_ffn_kinds(Size("first_k_dense_replace", default=1)),
    },
    attention=group(ATTENTION, output_gate(bias=f.qkv_bias)),
    experts=ROUTED_AND_SHARED,
)

from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group
from ..model.blocks.expert_layers import mixture
from ..model.blocks.experts import EXPERTS, SHARED_EXPERT_GATE, shared_expert
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import Flag, Size, with_defaults
from . import qwen3_moe

FIELDS = with_defaults(
    qwen3_moe.FIELDS, heads=16, kv_heads=16, ffn=5632, experts_per_token=4, expert_ffn=1408
) | {
    "qkv_bias": Flag("qkv_bias", True),
    "output_bias": 0,
    "experts": Size("num_experts", 60),
    "shared_ffn": Size("shared_expert_intermediate_size", 5632),
}

FAMILY = Family(
    "qwen2_moe",
    "Qwen2 MoE",
    FIELDS,
    mixture(ATTENTION, group(EXPERTS, shared_expert(bias="ffn_bias"), SHARED_EXPERT_GATE)),
    decoder_classes("Qwen2Moe", "sequence", "token", "answers"),
)

from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.expert_layers import every_sparse_step, mixture
from ..model.blocks.experts import routed_experts, router
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import Size, with_defaults
from . import llama

_DEPTH = 24
FIELDS = with_defaults(
    llama.FIELDS, vocab=151_936, context=32_768, width=2048, layers=_DEPTH, kv_heads=4, ffn=6144
) | {
    "ffn_bias": 0,
    "experts": Size(("num_local_experts", "num_experts"), 128),
    "experts_per_token": Size("num_experts_per_tok", 8),
    "expert_ffn": Size("moe_intermediate_size", 768),
    "expert_layers": every_sparse_step(_DEPTH),
}

FAMILY = Family(
    "qwen3_moe",
    "Qwen3 MoE",
    FIELDS,
    mixture(group(ATTENTION, HEAD_NORMS), group(router(), routed_experts("ffn_bias"))),
    decoder_classes("Qwen3Moe", "sequence", "token", "answers"),
)

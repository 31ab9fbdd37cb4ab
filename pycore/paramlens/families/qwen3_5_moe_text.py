from ..model.blocks import heads
from ..model.blocks.compose import group, layers
from ..model.blocks.experts import EXPERTS, SHARED_EXPERT_GATE, shared_expert
from ..model.blocks.hybrid import hybrid
from ..model.blocks.mixers import GATED_DELTA_NET
from ..model.family import Family
from ..model.fields import Size, omit, with_defaults
from . import qwen3_5_text as dense

_SHARED = omit(dense.FIELDS, "ffn")
FIELDS = with_defaults(_SHARED, width=2048, kv_heads=2) | {
    **dense.depth_fields(40),
    "experts": Size("num_experts", 256),
    "experts_per_token": Size("num_experts_per_tok", 8),
    "expert_ffn": Size("moe_intermediate_size", 512),
    "shared_ffn": Size("shared_expert_intermediate_size", 512),
}
MIXTURE = group(EXPERTS, shared_expert(bias="ffn_bias"), SHARED_EXPERT_GATE)

FAMILY = Family(
    "qwen3_5_moe_text",
    "Qwen3.5 MoE",
    FIELDS,
    hybrid(dense.GATED_ATTENTION, GATED_DELTA_NET, layers(MIXTURE)),
    {"Qwen3_5MoeForCausalLM": heads.LANGUAGE_MODEL, "Qwen3_5MoeTextModel": heads.NO_HEAD},
)

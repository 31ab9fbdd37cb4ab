from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, GATED_SHARED_EXPERT
from ..model.readers import Size
from .qwen3_5_text import qwen3_5_text

qwen3_5_moe_text = qwen3_5_text.derive(
    "qwen3_5_moe_text",
    "Qwen3.5 MoE",
    fields={
        f.experts: Size("num_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.shared_ffn: Size("shared_expert_intermediate_size"),
    },
    without=[f.ffn],
    experts=group(EXPERTS, GATED_SHARED_EXPERT),
)

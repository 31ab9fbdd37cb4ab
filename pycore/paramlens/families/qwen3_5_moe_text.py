from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, GATED_SHARED_EXPERT
from ..model.readers import Size
from ._decoders import EXPERT_SIZES
from .qwen3_5_text import qwen3_5_text

qwen3_5_moe_text = qwen3_5_text.derive(
    "qwen3_5_moe_text",
    "Qwen3.5 MoE",
    fields={
        **EXPERT_SIZES,
        f.shared_ffn: Size("shared_expert_intermediate_size"),
    },
    without=[f.ffn],
    experts=group(EXPERTS, GATED_SHARED_EXPERT),
)

from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EVERY_SPARSE_STEP, routed_experts, router
from ..model.windows import Window, if_switched_on
from ._decoders import EXPERT_SIZES
from .qwen3 import qwen3

qwen3_moe = qwen3.derive(
    "qwen3_moe",
    "Qwen3 MoE",
    fields={
        **EXPERT_SIZES,
        f.expert_layers: EVERY_SPARSE_STEP,
    },
    experts=group(router(), routed_experts(f.ffn_bias)),
    window=Window(size=if_switched_on),
)

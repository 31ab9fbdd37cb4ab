from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EVERY_SPARSE_STEP, routed_experts, router
from ..model.readers import Size
from ..model.windows import Window, if_switched_on
from .qwen3 import qwen3

qwen3_moe = qwen3.derive(
    "qwen3_moe",
    "Qwen3 MoE",
    fields={
        f.experts: Size("num_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.expert_layers: EVERY_SPARSE_STEP,
    },
    experts=group(router(), routed_experts(f.ffn_bias)),
    window=Window(size=if_switched_on),
)

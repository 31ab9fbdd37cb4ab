from .qwen3_moe import qwen3_moe
from .qwen3_vl import MROPE, qwen3_vl

qwen3_vl_moe = qwen3_vl.derive(
    "qwen3_vl_moe",
    "Qwen3-VL MoE",
    text=qwen3_moe.derive("qwen3_vl_moe_text", "Qwen3-VL MoE", fields=MROPE, window=None),
)

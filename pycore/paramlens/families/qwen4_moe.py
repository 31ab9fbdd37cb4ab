from .qwen3_5 import qwen3_5
from .qwen4_moe_text import qwen4_moe_text

qwen4_moe = qwen3_5.derive("qwen4_moe", "Qwen4 MoE", text=qwen4_moe_text)

from .qwen3_5 import qwen3_5
from .qwen3_5_moe_text import qwen3_5_moe_text

qwen3_5_moe = qwen3_5.derive("qwen3_5_moe", "Qwen3.5 MoE", text=qwen3_5_moe_text)

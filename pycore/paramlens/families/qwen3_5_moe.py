from . import qwen3_5_moe_text
from .qwen3_5 import with_or_without_vision

FAMILY = with_or_without_vision(qwen3_5_moe_text.FAMILY, "qwen3_5_moe", "Qwen3_5Moe")

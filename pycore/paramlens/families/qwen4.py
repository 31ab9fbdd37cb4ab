from .qwen3_5 import qwen3_5
from .qwen4_text import qwen4_text

qwen4 = qwen3_5.derive("qwen4", "Qwen4", text=qwen4_text)

from .qwen3_5 import qwen3_5
from .qwen4_exp_text import qwen4_exp_text

qwen4_exp = qwen3_5.derive("qwen4_exp", "Qwen4 Exp", text=qwen4_exp_text)

from ..model import fields as f
from .gpt2 import gpt2

gpt_sw3 = gpt2.derive("gpt-sw3", "GPT-SW3", fields={f.heads_divide_width: 1})

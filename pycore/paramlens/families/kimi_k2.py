"""Kimi K2 names DeepSeek-V3's classes, and is read by them."""

from . import deepseek_v3

FAMILY = deepseek_v3.FAMILY._replace(model_type="kimi_k2", title="Kimi K2")

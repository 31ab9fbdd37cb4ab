"""Kimi K2 names DeepSeek-V3's classes, and is read by them."""

from .deepseek_v3 import deepseek_v3

kimi_k2 = deepseek_v3.derive("kimi_k2", "Kimi K2")

"""Qwen3.5, with Qwen3-VL's tower but no DeepStack."""

from ..model.blocks.towers import text_only_unless_named
from .qwen3_5_text import qwen3_5_text
from .qwen3_vl import WITHOUT_DEEPSTACK

qwen3_5 = WITHOUT_DEEPSTACK.derive(
    "qwen3_5", "Qwen3.5", text=qwen3_5_text, adapt=text_only_unless_named
)

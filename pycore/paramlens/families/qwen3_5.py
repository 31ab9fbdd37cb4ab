"""Qwen3.5, with Qwen3-VL's tower but no DeepStack."""

from ..model.blocks.towers import text_only
from ..model.config import Config
from ..model.family import Family
from .qwen3_5_text import qwen3_5_text
from .qwen3_vl import WITHOUT_DEEPSTACK


def _adapt(family: Family, config: Config) -> Family:
    """transformers loads the language model alone for a config that names no class."""
    alone = text_only(family)
    causal = next(iter(alone.tasks))
    return alone if (config.get("architectures") or causal) in (causal, [causal]) else family


qwen3_5 = WITHOUT_DEEPSTACK.derive("qwen3_5", "Qwen3.5", text=qwen3_5_text, adapt=_adapt)

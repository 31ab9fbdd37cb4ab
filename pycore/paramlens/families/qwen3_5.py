"""Qwen3.5, with Qwen3-VL's tower but no DeepStack."""

from ..model.blocks.compose import NOTHING
from ..model.blocks.heads import LANGUAGE_MODEL, SEQUENCE_CLASSIFIER, TOKEN_CLASSIFIER
from ..model.blocks.towers import WITHOUT_TOWERS, with_towers
from ..model.config import Config
from ..model.family import Family, Head
from . import qwen3_5_text
from .qwen3_vl import PLAIN_VISION


def with_or_without_vision(text: Family, model_type: str, prefix: str, **tasks: Head) -> Family:
    """transformers loads the language model alone for a config that names no class."""
    causal = f"{prefix}ForCausalLM"
    whole = PLAIN_VISION.beside(text, model_type, text.title, prefix)
    classes = {prefix + task: head for task, head in tasks.items()}
    whole = whole._replace(classes={**whole.classes, **classes})
    alone = with_towers(
        model_type,
        f"{text.title} (text only)",
        text,
        WITHOUT_TOWERS,
        NOTHING,
        {causal: LANGUAGE_MODEL},
    )

    def adapt(config: Config) -> Family:
        return alone if (config.get("architectures") or causal) in (causal, [causal]) else whole

    return whole._replace(adapt=adapt)


FAMILY = with_or_without_vision(
    qwen3_5_text.FAMILY,
    "qwen3_5",
    "Qwen3_5",
    ForSequenceClassification=SEQUENCE_CLASSIFIER,
    ForTokenClassification=TOKEN_CLASSIFIER,
)

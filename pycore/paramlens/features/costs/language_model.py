"""The part of a config that describes the language model, for keys that change no tensor."""

from typing import NamedTuple

from ...model.config import Config
from ...model.model import Model

_CHOSEN_BY_CONFIG = {
    "llava": "llama",
    "mistral3": "mistral",
    "qwen2_audio": "qwen2",
    "kimi_k25": "deepseek_v3",
    "minicpmv4_6": "qwen3_5_text",
}
"""Types whose text_config may name any decoder, and the one that they default to."""
_ENCODERS = ("albert", "distilbert", "t5")
_ENCODERS_UNLESS_TOLD = ("bert", "roberta", "xlm-roberta")


class LanguageModel(NamedTuple):
    model_type: str
    """Without the _text that some types end in."""
    config: Config

    @classmethod
    def of(cls, model: Model) -> "LanguageModel":
        whole, model_type = Config(model.blueprint.data), model.family.model_type
        nested = whole.get("text_config") is not None
        config = whole.section("text_config") if nested else whole
        if model_type in _CHOSEN_BY_CONFIG:
            if not nested:
                config = Config({"sliding_window": None})
            model_type = config.text("model_type", _CHOSEN_BY_CONFIG[model_type])
        return cls(model_type.removesuffix("_text"), config)

    @property
    def is_encoder(self) -> bool:
        """Whether its first or only stack reads a whole text at once, and so caches nothing."""
        if self.config.get("is_causal") is False:
            return True
        if self.model_type in _ENCODERS_UNLESS_TOLD:
            return not self.config.flag("is_decoder", False)
        if self.model_type.startswith("gemma"):
            return self.config.get("use_bidirectional_attention") in (True, "all")
        return self.model_type in _ENCODERS

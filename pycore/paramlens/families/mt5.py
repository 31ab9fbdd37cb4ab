from ..model import fields as f
from ..model.config import Config
from ..model.readers import Read
from .t5 import t5


def _lost_flag(config: Config) -> str | None:
    if config.data.get("tie_word_embeddings") is False:
        return None
    return (
        "The published mT5 models are untied, but this config does not say so, and transformers 5 "
        "saves every mT5 as tied. If its checkpoint has a head of its own, turn tying off."
    )


mt5 = t5.derive(
    "mt5",
    "mT5",
    fields={f.note: Read(_lost_flag)},
    class_aliases={"T5ForConditionalGeneration": "ForConditionalGeneration"},
)

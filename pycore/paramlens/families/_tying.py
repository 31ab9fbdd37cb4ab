"""How a model with towers decides whether its head is tied."""

from ..model import fields as f
from ..model.config import Config
from ..model.expressions import Field
from ..model.family import Family
from ..model.readers import Fields, Flag, Read, read_field

_TIE = "tie_word_embeddings"
_UNTIED = (
    f"The config has no {_TIE} at its top level, so transformers would tie the head. "
    "We follow the language model in text_config, which is untied, as the published weights are."
)
TIED_AT_TOP: Fields = {f.tied: Flag(_TIE, False)}


def _at_either_level(config: Config) -> int:
    text = config.section("text_config")
    return int(bool(text.find(_TIE) and text.flag(_TIE)) or config.flag(_TIE))


TIED_AT_EITHER_LEVEL: Fields = {f.tied: Read(_at_either_level)}


def tied_as_published(family: Family, config: Config) -> Family:
    """For a type that transformers ties by default, though its checkpoints follow text_config."""
    if config.find(_TIE):
        return family.changed(fields=TIED_AT_TOP)
    is_tied = read_field(family.all_fields().get(f.tied), config, f.tied)
    return family.changed(fields={Field[str]("tie_note"): None if is_tied else _UNTIED})

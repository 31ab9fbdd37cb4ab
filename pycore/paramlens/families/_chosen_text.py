"""For a type whose text_config may be any decoder: its own model_type chooses the family."""

from ..errors import quote
from ..model.blocks.heads import NO_HEAD
from ..model.config import Config, refuse
from ..model.family import Family
from ..model.fields import Flag, Under, read_field
from . import find_family

_TIE = "tie_word_embeddings"
_UNTIED = (
    f"The config has no {_TIE} at its top level, so transformers would tie the head. "
    "We follow the language model in text_config, which is untied, as the published weights are."
)


def chosen_text(config: Config, default: str, section: str = "text_config") -> Family:
    """The family that `section` names, or else `default`'s, adapted to that section."""
    text = config.section(section)
    model_type = text.text("model_type", default)
    family = find_family(model_type)
    if family is None or not _is_decoder(family):
        refuse(
            f"We cannot count the model type {quote(model_type)} as the language model "
            f"in {text.path}model_type. For an exact count, give its weight files or hf:org/name. "
            "To estimate it, name the nearest decoder there instead."
        )
    return family.adapt(text) if family.adapt else family


def tied_as_published(config: Config, text: Family) -> dict[str, object]:
    """For a type that transformers ties by default, though its checkpoints follow text_config."""
    if config.find(_TIE):
        return {"tied": Flag(_TIE, True)}
    tied = Under("text_config", text.fields.get("tied", 0))
    return {"tied": tied, "tie_note": None if read_field(tied, config, "tied") else _UNTIED}


def _is_decoder(family: Family) -> bool:
    """Whether its body is all of its base model: no pooler, second stack or towers of its own."""
    usual = next(iter(family.classes))
    return usual.endswith(("ForCausalLM", "LMHeadModel")) and NO_HEAD in family.classes.values()

from ..model.blocks import heads
from ..model.blocks.compose import group, linear, norm, tower
from ..model.blocks.towers import with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Section
from . import gemma3_text
from ._image_encoders import chosen_encoder, image_width, projector

_PROJECTOR = projector(
    norm("norm", "Input norm", image_width, "rms"),
    linear("output", "Output", "tower", image_width, "width"),
)
_CLASSES = {
    "Gemma3ForConditionalGeneration": heads.LANGUAGE_MODEL,
    "Gemma3Model": heads.NO_HEAD,
    "Gemma3ForSequenceClassification": heads.SEQUENCE_CLASSIFIER,
}


def _adapt(config: Config) -> Family:
    encoder = chosen_encoder(config, "siglip_vision_model")
    fields = {
        "tied": Flag("tie_word_embeddings", True),
        "vision": Section("vision_config", encoder.fields),
    }
    towers = group(tower("vision", "Vision", encoder.body), _PROJECTOR)
    return with_towers("gemma3", "Gemma 3", gemma3_text.FAMILY, fields, towers, _CLASSES)


FAMILY = _adapt(Config({}))._replace(adapt=_adapt)

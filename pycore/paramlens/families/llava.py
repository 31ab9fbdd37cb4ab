"""LLaVA: any decoder, and an image encoder, joined by two matrices."""

from ..model import fields as f
from ..model.blocks.towers import IMAGE_WIDTH, MULTIMODAL, projector
from ..model.config import Config
from ..model.expressions import Field
from ..model.family import Family
from ..model.readers import Flag, Read
from ._image_encoders import with_chosen_encoder
from ._projectors import projector_bias, two_matrices

_feature_layers = Field[int]("feature_layers")


def _count_feature_layers(config: Config) -> int:
    """How many of the tower's layers the projector reads, side by side."""
    chosen = config.get("vision_feature_layer")
    return len(chosen) if isinstance(chosen, list) else 1


def _adapt(family: Family, config: Config) -> Family:
    """Either level can tie the head."""
    tied = family.changed(fields={f.tied: 1}) if config.flag("tie_word_embeddings") else family
    return with_chosen_encoder(tied, config)


PROJECTION = two_matrices(IMAGE_WIDTH * _feature_layers, bias=projector_bias)

llava = MULTIMODAL.derive(
    "llava",
    "LLaVA",
    fields={
        _feature_layers: Read(_count_feature_layers),
        projector_bias: Flag("multimodal_projector_bias"),
    },
    towers=projector(PROJECTION),
    adapt=_adapt,
)

"""LLaVA: any decoder, and an image encoder, joined by two matrices."""

from ..model.blocks.compose import group, linear, tower
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Read, Section, Under
from ..model.values import Values
from ._chosen_text import chosen_text
from ._image_encoders import chosen_encoder, image_width, projector


def _feature_layers(config: Config) -> int:
    """How many of the tower's layers the projector reads, side by side."""
    chosen = config.get("vision_feature_layer")
    return len(chosen) if isinstance(chosen, list) else 1


def _features(v: Values) -> int:
    return image_width(v) * int(v["feature_layers"])


PROJECTOR_FIELDS = {
    "feature_layers": Read(_feature_layers),
    "projector_bias": Flag("multimodal_projector_bias", True),
}
PROJECTION = group(
    linear("input", "Input", "tower", _features, "width", "projector_bias"),
    linear("output", "Output", "tower", "width", "width", "projector_bias"),
)


def _adapt(config: Config) -> Family:
    text = chosen_text(config, "llama")
    encoder = chosen_encoder(
        config, "clip_vision_model", width=1024, layers=24, ffn=4096, image=336, patch=14
    )
    # Either level can tie the head.
    tied = config.flag("tie_word_embeddings", False)
    fields = PROJECTOR_FIELDS | {
        "tied": 1 if tied else Under("text_config", text.fields.get("tied", 0)),
        "vision": Section("vision_config", encoder.fields),
    }
    towers = group(tower("vision", "Vision", encoder.body), projector(PROJECTION))
    classes = {"LlavaForConditionalGeneration": LANGUAGE_MODEL, "LlavaModel": NO_HEAD}
    return with_towers("llava", "LLaVA", text, fields, towers, classes)


FAMILY = _adapt(Config({}))._replace(adapt=_adapt)

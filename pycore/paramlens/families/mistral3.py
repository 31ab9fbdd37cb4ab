"""Mistral Small 3.1 and later: LLaVA, with neighbouring patches merged before the projector."""

from ..model.blocks.compose import group, linear, norm, tower
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Section, Size, with_defaults
from . import llava
from ._chosen_text import chosen_text, tied_as_published
from ._image_encoders import chosen_encoder, image_width, projector

_FIELDS = with_defaults(llava.PROJECTOR_FIELDS, projector_bias=False) | {
    "merge": Size("spatial_merge_size", 2),
}
_PROJECTOR = projector(
    norm("norm", "Input norm", image_width, "rms"),
    linear("merge", "Merging", "tower", lambda v: image_width(v) * v["merge"] ** 2, image_width),
    llava.PROJECTION,
)


def _adapt(config: Config) -> Family:
    text = chosen_text(config, "mistral")
    if config.get("text_config") is None:
        small = {"vocab": 131_072, "width": 5120, "layers": 40, "head_dim": 128, "ffn": 32_768}
        text = text._replace(fields=with_defaults(text.fields, **small))
    encoder = chosen_encoder(config, "pixtral", patch=14)
    fields = _FIELDS | {"vision": Section("vision_config", encoder.fields)}
    fields |= tied_as_published(config, text)
    towers = group(tower("vision", "Vision", encoder.body), _PROJECTOR)
    classes = {"Mistral3ForConditionalGeneration": LANGUAGE_MODEL, "Mistral3Model": NO_HEAD}
    return with_towers("mistral3", "Mistral 3", text, fields, towers, classes)


FAMILY = _adapt(Config({}))._replace(adapt=_adapt)

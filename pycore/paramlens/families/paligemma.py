"""PaliGemma: any decoder, and an image encoder, joined by one matrix."""

from ..model import fields as f
from ..model.blocks.compose import linear
from ..model.blocks.towers import IMAGE_WIDTH, MULTIMODAL, projector
from ..model.config import Config
from ..model.family import Family
from ._image_encoders import with_chosen_encoder
from ._projectors import image_output, with_output
from ._tying import TIED_AT_TOP


def _adapt(family: Family, config: Config) -> Family:
    # Published configs keep the first PaliGemma's sizes at the top, where nothing reads them.
    config.find("hidden_size")
    config.find("vocab_size")
    return with_chosen_encoder(family, config)


paligemma = with_output(MULTIMODAL, image_output, "", "projection_dim").derive(
    "paligemma",
    "PaliGemma",
    # Its prompt is read both ways, but it writes, and caches, as any decoder does.
    fields={**TIED_AT_TOP, f.causal: 1},
    towers=projector(linear("output", "Output", "tower", IMAGE_WIDTH, image_output, bias=True)),
    adapt=_adapt,
)

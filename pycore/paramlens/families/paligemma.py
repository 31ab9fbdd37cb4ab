"""PaliGemma: any decoder, and an image encoder, joined by one matrix."""

from ..model import fields as f
from ..model.blocks.compose import linear
from ..model.blocks.towers import IMAGE_WIDTH, MULTIMODAL, projector
from ..model.readers import ignored
from ._image_encoders import with_chosen_encoder
from ._projectors import image_output, with_output
from ._tying import TIED_AT_TOP

paligemma = with_output(MULTIMODAL, image_output, "", "projection_dim").derive(
    "paligemma",
    "PaliGemma",
    fields={
        **TIED_AT_TOP,
        # Published configs keep the first PaliGemma's sizes at the top, where nothing reads them.
        **ignored("hidden_size", "vocab_size"),
        f.causal: 1,  # Its prompt is read both ways, but it writes and caches as any decoder does.
    },
    towers=projector(linear("output", "Output", "tower", IMAGE_WIDTH, image_output, bias=True)),
    adapt=with_chosen_encoder,
)

from ..model import fields as f
from ..model.blocks.compose import linear, norm
from ..model.blocks.towers import IMAGE_WIDTH, MULTIMODAL, projector
from ._image_encoders import with_chosen_encoder
from ._tying import TIED_AT_TOP
from .gemma3_text import gemma3_text

gemma3 = MULTIMODAL.derive(
    "gemma3",
    "Gemma 3",
    text=gemma3_text,
    fields=TIED_AT_TOP,
    towers=projector(
        norm("norm", "Input norm", IMAGE_WIDTH, "rms"),
        linear("output", "Output", "tower", IMAGE_WIDTH, f.width),
    ),
    adapt=with_chosen_encoder,
)

"""LLaVA-NeXT, which cuts an image into tiles and marks the end of each row of patches."""

from ..model import fields as f
from ..model.blocks.compose import weights
from ..model.blocks.towers import projector
from ._image_encoders import with_chosen_encoder
from ._tying import TIED_AT_TOP
from .llava import PROJECTION, llava

llava_next = llava.derive(
    "llava_next",
    "LLaVA-NeXT",
    fields=TIED_AT_TOP,
    towers=projector(PROJECTION, weights("newline", "End of row", "tower", f.width)),
    adapt=with_chosen_encoder,
)

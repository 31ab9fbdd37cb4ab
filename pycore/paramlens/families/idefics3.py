"""Idefics3: any decoder, and SigLIP's encoder, whose merged patches pass through one matrix."""

from ..model import fields as f
from ..model.blocks.compose import group, linear, tower
from ..model.blocks.towers import MULTIMODAL, projector
from ..model.readers import Size, Tower
from ._image_encoders import SIGLIP, SIGLIP_FIELDS
from ._projectors import SQUARE_WIDTH, merge_side
from ._tying import TIED_AT_TOP

idefics3 = MULTIMODAL.derive(
    "idefics3",
    "Idefics3",
    fields={
        **TIED_AT_TOP,
        f.vision: Tower("vision_config", SIGLIP_FIELDS),
        merge_side: Size("scale_factor"),
    },
    towers=group(
        tower(f.vision, "Vision", SIGLIP),
        projector(linear("output", "Output", "tower", SQUARE_WIDTH, f.width)),
    ),
)

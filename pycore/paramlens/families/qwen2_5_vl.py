"""Qwen2-VL, with RMSNorm and a gated FFN in its tower."""

from ..model.blocks.compose import group
from ..model.fields import Size
from ._image_encoders import image_width, projector
from ._patch_merger import merger
from ._qwen_vision import FIELDS, Vision
from .qwen2_vl import TOWER, flat_or_nested

_VISION = Vision(
    FIELDS
    | {
        "width": Size("hidden_size", 3584),
        "ffn": Size("intermediate_size", 3420),
        "gated": 1,
        "norm": "rms",
    },
    group(TOWER, projector(merger(image_width, "image_output", "rms"))),
)

FAMILY = flat_or_nested(_VISION, "qwen2_5_vl", "Qwen2.5-VL", "Qwen2_5_VL")

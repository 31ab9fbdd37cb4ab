"""MiniMax-M3. One network resizes each patch, and a second merges neighbours."""

from ..model import fields as f
from ..model.blocks.compose import group, named, tower
from ..model.blocks.towers import (
    ENCODER_LAYERS,
    IMAGE_ENCODER,
    IMAGE_WIDTH,
    INPUT_NORM,
    MULTIMODAL,
    projector,
)
from ..model.expressions import Elsewhere
from ..model.readers import Fields, Size, Tower, omit
from ._projectors import merge_side, projector_width, two_matrices
from ._qwen_vision import video_patches
from ._tying import TIED_AT_EITHER_LEVEL
from .minimax_m3_vl_text import minimax_m3_vl_text

_VISION: Fields = {
    **omit(IMAGE_ENCODER, f.image),
    f.frames: Size("temporal_patch_size"),
    merge_side: Size("spatial_merge_size"),
}
_SIDE = Elsewhere(merge_side, f.vision)

minimax_m3_vl = MULTIMODAL.derive(
    "minimax_m3_vl",
    "MiniMax-M3",
    text=minimax_m3_vl_text,
    fields={
        **TIED_AT_EITHER_LEVEL,
        f.vision: Tower("vision_config", _VISION),
        projector_width: Size("projector_hidden_size"),
    },
    towers=group(
        tower(f.vision, "Vision", video_patches(bias=False), INPUT_NORM, ENCODER_LAYERS),
        projector(
            two_matrices(IMAGE_WIDTH, projector_width),
            named("merge", two_matrices(f.width * _SIDE * _SIDE, projector_width), label="Merging"),
        ),
    ),
)

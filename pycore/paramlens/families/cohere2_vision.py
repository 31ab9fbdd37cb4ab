"""Command A Vision. Half of its projector's inner numbers gate the other half."""

from ..model import fields as f
from ..model.blocks.compose import group, linear
from ..model.blocks.towers import MULTIMODAL, projector
from ..model.readers import Size
from ._image_encoders import with_chosen_encoder
from ._projectors import SQUARE_WIDTH, merge_side, projector_width
from ._tying import TIED_AT_TOP

GATED_PROJECTION = group(
    linear("input", "Input", "tower", SQUARE_WIDTH, projector_width, bias=True),
    linear("output", "Output", "tower", projector_width // 2, f.width, bias=True),
)

cohere2_vision = MULTIMODAL.derive(
    "cohere2_vision",
    "Cohere 2 Vision",
    fields={
        **TIED_AT_TOP,
        merge_side: Size("downsample_factor"),
        projector_width: Size("alignment_intermediate_size", f.width, low=2),
    },
    towers=projector(GATED_PROJECTION),
    adapt=with_chosen_encoder,
)

"""GLM-4.1V. One key sets both its tower's FFN width and its projector's output."""

from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.blocks.compose import group, linear, norm, tower, using
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.fields import Flag, Size, with_defaults
from ..model.values import Follows
from . import glm4
from ._image_encoders import normed_layers, positions, projector
from ._patch_merger import merged_width
from ._qwen_vision import FIELDS, LAYERS, TIED_AT_EITHER_LEVEL, Vision, video_patches

_TEXT = glm4.FAMILY._replace(
    fields=with_defaults(glm4.FIELDS, context=32_768)
    | {"head_dim": WIDTH_OVER_HEADS, "qkv_bias": 1}
)
_VISION_FIELDS = with_defaults(FIELDS, layers=24) | {
    "width": Size("hidden_size", 1536),
    "ffn": Follows(lambda v: v.outer["image_output"]),
    "projector_ffn": Size("intermediate_size", 13_696),
    "image": Size("image_size", 336),
    "qkv_bias": Flag("attention_bias", False),
    "output_bias": 0,
    "ffn_bias": 0,
    "gated": 1,
    "norm": "rms",
}
_TOWER = tower(
    "vision",
    "Vision",
    video_patches(bias=True),
    positions(lambda v: (v["image"] // v["patch"]) ** 2),
    normed_layers(LAYERS),
)
_PROJECTOR = projector(
    linear("merge", "Merging", "tower", merged_width, "image_output", bias=True),
    linear("input", "Input", "tower", "image_output", "image_output"),
    norm("norm", "Norm", "image_output", "layer"),
    using(
        FEED_FORWARD,
        width="image_output",
        ffn=lambda v: v["vision"]["projector_ffn"],
        gated=1,
        ffn_bias=0,
    ),
)
_VISION = Vision(_VISION_FIELDS, group(_TOWER, _PROJECTOR), ("out_hidden_size", 4096))

FAMILY = _VISION.beside(_TEXT, "glm4v", "GLM-4V", "Glm4v", TIED_AT_EITHER_LEVEL)

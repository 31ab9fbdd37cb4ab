"""Qwen3-VL. Its DeepStack projectors also pass on what some of the tower's middle layers see."""

from ..model.blocks.compose import as_role, group, named, tower
from ..model.config import Config
from ..model.fields import Read, Size, with_defaults
from . import qwen3
from ._image_encoders import image_width, positions, projector
from ._patch_merger import merged_width, merger
from ._qwen_vision import FIELDS, LAYERS, Vision, video_patches


def _taps(config: Config) -> int:
    tapped = config.sizes("deepstack_visual_indexes")
    return 3 if tapped is None else len(tapped)


PLAIN_VISION = Vision(
    with_defaults(FIELDS, layers=27, patch=16)
    | {
        "width": Size("hidden_size", 1152),
        "ffn": Size("intermediate_size", 4304),
        "patches": Size("num_position_embeddings", 2304),
    },
    group(
        tower("vision", "Vision", video_patches(bias=True), positions("patches"), LAYERS),
        projector(merger(image_width, "image_output")),
    ),
)
_DEEPSTACK = named(
    "deepstack.*",
    merger(merged_width, "image_output"),
    label="DeepStack projector",
    count=lambda v: v["vision"]["taps"],
)
VISION = Vision(
    {**PLAIN_VISION.fields, "taps": Read(_taps)},
    group(PLAIN_VISION.blocks, as_role("tower", _DEEPSTACK)),
)
_TEXT = qwen3.FAMILY._replace(fields=with_defaults(qwen3.FIELDS, context=128_000))

FAMILY = VISION.beside(_TEXT, "qwen3_vl", "Qwen3-VL", "Qwen3VL")

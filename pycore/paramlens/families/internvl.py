"""InternVL: any decoder, and InternViT, whose images and patches need not be square."""

from math import prod

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, WHOLE_QK_NORMS
from ..model.blocks.compose import (
    as_input,
    group,
    layers,
    linear,
    tower,
    unless,
    using,
    weights,
    when,
)
from ..model.blocks.decoder import FINAL_NORM, NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import IMAGE_ENCODER, MULTIMODAL, positions, projector
from ..model.config import Config
from ..model.expressions import Field
from ..model.readers import Fields, Flag, Read, Tower, omit
from ._image_encoders import CLASS_TOKEN, LAYER_SCALES, height_and_width
from ._projectors import SQUARE_WIDTH, input_norm, merge_side, two_matrices
from ._tying import tied_as_published

_pixels, _patches = Field[int]("pixels"), Field[int]("patches")
_masks, _has_table = Field[int]("mask_token"), Field[int]("position_table")
_averages = Field[int]("mean_pooling")
_NORMS = {"layer_norm": "layer", "rms_norm": "rms"}


def _sides(config: Config, name: str) -> list[int]:
    return height_and_width(config, name, config.default(name)[0])


def _count_patches(config: Config) -> int:
    sides = zip(_sides(config, "image_size"), _sides(config, "patch_size"), strict=True)
    return prod(image // patch for image, patch in sides)


def _merge_side(config: Config) -> int:
    name = "downsample_ratio"
    ratio = config.get(name) if config.find(name) else config.default(name)
    if not isinstance(ratio, int | float) or not 0.001 <= ratio <= 1:
        config.reject(name, "must be a number from 0.001 to 1")
    return int(1 / ratio)


_VISION: Fields = {
    **omit(IMAGE_ENCODER, f.image, f.patch),
    _pixels: Read(lambda config: prod(_sides(config, "patch_size"))),
    _patches: Read(_count_patches),
    f.norm: Read(lambda config: _NORMS[config.text("norm_type", "layer_norm", _NORMS)]),
    f.qkv_bias: Flag("attention_bias"),
    f.qk_norm: Flag("use_qk_norm"),
    _masks: Flag("use_mask_token"),
    _has_table: Flag("use_absolute_position_embeddings"),
    _averages: Flag("use_mean_pooling"),
}
_QK_NORMS = when(f.qk_norm, using(WHOLE_QK_NORMS, {f.norm: "rms"}))
_ENCODER = group(
    as_input(linear("patches", "Patch", "tower", f.channels * _pixels, f.width, bias=True)),
    CLASS_TOKEN,
    when(_masks, as_input(weights("mask_token", "Mask token", "tower", f.width))),
    when(_has_table, positions(_patches + 1)),
    layers(ATTENTION, _QK_NORMS, FEED_FORWARD, NORMS, LAYER_SCALES),
    unless(_averages, using(FINAL_NORM, {f.norm: "layer"})),
)

internvl = MULTIMODAL.derive(
    "internvl",
    "InternVL",
    fields={f.vision: Tower("vision_config", _VISION), merge_side: Read(_merge_side)},
    towers=group(
        tower(f.vision, "Vision", _ENCODER),
        projector(input_norm(SQUARE_WIDTH), two_matrices(SQUARE_WIDTH)),
    ),
    adapt=tied_as_published,
)

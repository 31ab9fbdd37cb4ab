"""MiniCPM-V 4.6: any decoder, and a SigLIP encoder that merges patches part-way and at its end."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import as_tower, group, layers, linear, named, norm_before, tower
from ..model.blocks.decoder import ATTENTION_NORM, FINAL_NORM
from ..model.blocks.towers import (
    ENCODER_LAYERS,
    IMAGE_ENCODER,
    IMAGE_WIDTH,
    MERGED_WIDTH,
    MULTIMODAL,
    PATCHES,
    area_of,
    merged_patches,
    merger,
    patch_matrix,
    positions,
    projector,
)
from ..model.expressions import Field
from ..model.readers import Fields, Size, Tower
from ._tying import TIED_AT_TOP

_window, _mergers = Field[int]("window_patches"), Field[int]("mergers")
_VISION: Fields = {
    **IMAGE_ENCODER,
    merged_patches: 4,  # The projector's size ignores merge_kernel_size.
    _window: area_of("window_kernel_size"),
}
_WINDOW_MERGER = named(
    "window",
    ATTENTION,
    ATTENTION_NORM,
    norm_before("ffn", "ffn_norm", "Before feed-forward", _window * f.width),
    linear("ffn.up", "Up", "ffn", _window * f.width, _window * f.ffn, bias=True),
    linear("ffn.down", "Down", "ffn", _window * f.ffn, f.width, bias=True),
    label="Window merger",
)
_ENCODER = group(patch_matrix(bias=True), positions(PATCHES), ENCODER_LAYERS, FINAL_NORM)
_EARLIER = layers(
    merger(MERGED_WIDTH, IMAGE_WIDTH), depth=_mergers - 1, name="mergers", label="Merger"
)

minicpmv4_6 = MULTIMODAL.derive(
    "minicpmv4_6",
    "MiniCPM-V 4.6",
    fields={
        **TIED_AT_TOP,
        f.vision: Tower("vision_config", _VISION),
        _mergers: Size("merger_times"),
    },
    towers=group(
        tower(f.vision, "Vision", _ENCODER, _WINDOW_MERGER),
        as_tower("vision", _EARLIER),
        projector(merger(MERGED_WIDTH, f.width)),
    ),
)

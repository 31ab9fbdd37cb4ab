"""What the image and video encoders of Qwen and GLM share."""

from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.compose import layers
from ..model.blocks.decoder import NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import ENCODER_STYLE, MULTIMODAL, merged_patches, patch_matrix
from ..model.family import Family
from ..model.layers import Block
from ..model.readers import Fields, Size
from ._projectors import image_output, merge_side, with_output
from ._tying import TIED_AT_TOP

VISION: Fields = {
    **ENCODER_STYLE,
    f.width: Size("hidden_size"),
    f.layers: Size("depth"),
    f.heads: 1,  # However many heads share the width, the tensors are the same.
    f.ffn: Size("intermediate_size"),
    f.channels: Size("in_channels"),
    f.frames: Size("temporal_patch_size"),
    f.patch: Size("patch_size"),
    merge_side: Size("spatial_merge_size"),
    merged_patches: merge_side * merge_side,
}
GATED_VISION: Fields = {**VISION, f.gated: 1, f.norm: "rms"}
VISION_LAYERS = layers(FUSED_ATTENTION, FEED_FORWARD, NORMS)


def video_patches(bias: bool) -> Block:
    """Each patch spans several frames."""
    return patch_matrix(bias, f.channels * f.frames)


def output_in(key: str) -> Family:
    """A model whose vision_config states `image_output` as `key`."""
    return with_output(MULTIMODAL.changed(fields=TIED_AT_TOP), image_output, "vision_config", key)

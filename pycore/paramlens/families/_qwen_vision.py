"""What the image and video encoders of Qwen and GLM share."""

from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.compose import layers
from ..model.blocks.decoder import NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import ENCODER_STYLE, MULTIMODAL, merged_patches, patch_matrix
from ..model.config import Config
from ..model.draft import Draft, section
from ..model.expressions import Amount, Field
from ..model.family import Family
from ..model.layers import Block
from ..model.readers import Fields, Read, Size
from ._tying import TIED_AT_TOP

_merge_side = Field[int]("merge_side")
image_output = Field[int]("image_output")
"""The numbers for each token that the projector ends at."""
VISION: Fields = {
    **ENCODER_STYLE,
    f.layers: Size("depth"),
    f.heads: 1,  # However many heads share the width, the tensors are the same.
    f.channels: Size("in_channels"),
    f.frames: Size("temporal_patch_size"),
    f.patch: Size("patch_size"),
    _merge_side: Size("spatial_merge_size"),
    merged_patches: _merge_side * _merge_side,
}
VISION_LAYERS = layers(FUSED_ATTENTION, FEED_FORWARD, NORMS)


def video_patches(bias: bool) -> Block:
    """Each patch spans several frames."""
    return patch_matrix(bias, f.channels * f.frames)


def output_in(key: str) -> Family:
    """A model whose vision_config states `image_output` as `key`."""

    def read(config: Config) -> Amount:
        """If it matches the language model's width, it keeps up with edits."""
        stated = config.section("vision_config").size(key)
        is_flat = config.get("text_config") is None and config.knows("hidden_size")
        width = (config if is_flat else config.section("text_config")).size("hidden_size")
        return f.width if stated == width else stated

    def write(draft: Draft) -> None:
        if draft.changed(image_output):
            section(draft.data, "vision_config")[key] = draft.values[image_output]

    return MULTIMODAL.changed(fields={**TIED_AT_TOP, image_output: Read(read)}, write=write)

"""GLM-4.1V. One key sets both its tower's FFN width and its projector's output."""

from ..model import fields as f
from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.blocks.compose import group, linear, norm, tower, using
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import MERGED_WIDTH, PATCHES, normed_layers, positions, projector
from ..model.expressions import Elsewhere
from ..model.readers import Fields, Flag, Size, Tower
from ._projectors import image_output, projector_width
from ._qwen_vision import GATED_VISION, VISION_LAYERS, output_in, video_patches
from ._tying import TIED_AT_EITHER_LEVEL
from .glm4 import glm4

_VISION: Fields = {
    **GATED_VISION,
    f.ffn: Elsewhere(image_output),
    projector_width: Size("intermediate_size"),
    f.image: Size("image_size"),
    f.qkv_bias: Flag("attention_bias"),
    f.output_bias: 0,
    f.ffn_bias: 0,
}
_NETWORK = {
    f.width: image_output,
    f.ffn: Elsewhere(projector_width, f.vision),
    f.gated: 1,
    f.ffn_bias: 0,
}
TEXT = glm4.derive(
    "glm4v_text",
    "GLM-4V",
    fields={f.head_dim: WIDTH_OVER_HEADS, f.qkv_bias: 1, f.mrope_section: (8, 12, 12)},
)
PROJECTOR = projector(
    linear("merge", "Merging", "tower", MERGED_WIDTH, image_output, bias=True),
    linear("input", "Input", "tower", image_output, image_output),
    norm("norm", "Norm", image_output, "layer"),
    using(FEED_FORWARD, {**_NETWORK}),
)

glm4v = output_in("out_hidden_size").derive(
    "glm4v",
    "GLM-4V",
    text=TEXT,
    fields={**TIED_AT_EITHER_LEVEL, f.vision: Tower("vision_config", _VISION)},
    towers=group(
        tower(
            f.vision,
            "Vision",
            video_patches(bias=True),
            positions(PATCHES),
            normed_layers(VISION_LAYERS),
        ),
        PROJECTOR,
    ),
)

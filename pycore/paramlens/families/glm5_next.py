"""GLM-5 Next: GLM-4V's projector, after a tower with norms on queries and keys and no table."""

from ..model import fields as f
from ..model.blocks.attention import HEAD_NORMS
from ..model.blocks.compose import group, layers, tower
from ..model.blocks.decoder import FINAL_NORM, NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import UNSPLIT_ATTENTION, flat_or_nested
from ..model.readers import Fields, Size, Tower
from ._decoders import biases_by
from ._projectors import projector_width
from ._qwen_vision import GATED_VISION, output_in, video_patches
from .glm4v import PROJECTOR
from .glm5_next_text import glm5_next_text

_VISION: Fields = {
    **GATED_VISION,
    **biases_by("attention_bias"),
    f.heads: Size("num_heads"),
    projector_width: Size("projection_intermediate_size"),
}
_LAYERS = layers(UNSPLIT_ATTENTION, HEAD_NORMS, FEED_FORWARD, NORMS)

glm5_next = output_in("out_hidden_size").derive(
    "glm5_next",
    "GLM-5 Next",
    text=glm5_next_text,
    fields={f.vision: Tower("vision_config", _VISION)},
    towers=group(
        tower(f.vision, "Vision", video_patches(bias=True), _LAYERS, FINAL_NORM), PROJECTOR
    ),
    adapt=flat_or_nested,
)

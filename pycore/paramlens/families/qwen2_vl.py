from ..model import fields as f
from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.blocks.compose import group, tower
from ..model.blocks.towers import IMAGE_WIDTH, flat_or_nested, merger, projector
from ..model.expressions import Field
from ..model.readers import Fields, Size, Tower
from ._projectors import image_output
from ._qwen_vision import VISION, VISION_LAYERS, output_in, video_patches
from ._tying import TIED_AT_EITHER_LEVEL
from .qwen2 import qwen2

_ratio = Field[int]("ffn_ratio")
_VISION: Fields = {
    **VISION,
    f.width: Size("embed_dim"),
    _ratio: Size("mlp_ratio"),
    f.ffn: _ratio * f.width,
}
TOWER = tower(f.vision, "Vision", video_patches(bias=False), VISION_LAYERS)
TEXT = qwen2.derive(
    "qwen2_vl_text",
    "Qwen2-VL",
    fields={f.head_dim: WIDTH_OVER_HEADS, f.allows_uneven_heads: 0, f.mrope_section: (16, 24, 24)},
)


qwen2_vl = output_in("hidden_size").derive(
    "qwen2_vl",
    "Qwen2-VL",
    text=TEXT,
    fields={**TIED_AT_EITHER_LEVEL, f.vision: Tower("vision_config", _VISION)},
    towers=group(TOWER, projector(merger(IMAGE_WIDTH, image_output))),
    adapt=flat_or_nested,
)

"""Qwen2-VL, with RMSNorm and a gated FFN in its tower."""

from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.towers import IMAGE_WIDTH, flat_or_nested, merger, projector
from ..model.readers import Fields, Size, Tower
from ._projectors import image_output
from ._qwen_vision import VISION, output_in
from ._tying import TIED_AT_EITHER_LEVEL
from .qwen2_vl import TEXT, TOWER

_VISION: Fields = {
    **VISION,
    f.width: Size("hidden_size"),
    f.ffn: Size("intermediate_size"),
    f.gated: 1,
    f.norm: "rms",
}

qwen2_5_vl = output_in("out_hidden_size").derive(
    "qwen2_5_vl",
    "Qwen2.5-VL",
    text=TEXT.derive("qwen2_5_vl_text", "Qwen2.5-VL"),
    fields={**TIED_AT_EITHER_LEVEL, f.vision: Tower("vision_config", _VISION)},
    towers=group(TOWER, projector(merger(IMAGE_WIDTH, image_output, "rms"))),
    adapt=flat_or_nested,
)

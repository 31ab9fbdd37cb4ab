"""Qwen2-VL, with RMSNorm and a gated FFN in its tower."""

from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.towers import IMAGE_WIDTH, flat_or_nested, merger, projector
from ..model.readers import Tower
from ._projectors import image_output
from ._qwen_vision import GATED_VISION, output_in
from ._tying import TIED_AT_EITHER_LEVEL
from .qwen2_vl import TEXT, TOWER

qwen2_5_vl = output_in("out_hidden_size").derive(
    "qwen2_5_vl",
    "Qwen2.5-VL",
    text=TEXT.derive("qwen2_5_vl_text", "Qwen2.5-VL"),
    fields={**TIED_AT_EITHER_LEVEL, f.vision: Tower("vision_config", GATED_VISION)},
    towers=group(TOWER, projector(merger(IMAGE_WIDTH, image_output, "rms"))),
    adapt=flat_or_nested,
)

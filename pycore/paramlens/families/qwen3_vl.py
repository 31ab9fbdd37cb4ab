"""Qwen3-VL. Its DeepStack projectors also pass on what some of the tower's middle layers see."""

from ..model import fields as f
from ..model.blocks.compose import as_tower, group, layers, tower
from ..model.blocks.towers import IMAGE_WIDTH, MERGED_WIDTH, merger, positions, projector
from ..model.config import Config
from ..model.expressions import Elsewhere, Field
from ..model.readers import Fields, Read, Size, Tower
from ._projectors import image_output
from ._qwen_vision import VISION, VISION_LAYERS, output_in, video_patches
from .qwen3 import qwen3

_patches, _taps = Field[int]("patches"), Field[int]("taps")
_VISION: Fields = {**VISION, _patches: Size("num_position_embeddings")}
WITHOUT_DEEPSTACK = output_in("out_hidden_size").changed(
    fields={f.vision: Tower("vision_config", _VISION)},
    towers=group(
        tower(f.vision, "Vision", video_patches(bias=True), positions(_patches), VISION_LAYERS),
        projector(merger(IMAGE_WIDTH, image_output)),
    ),
)
MROPE: Fields = {f.mrope_section: (24, 20, 20)}


def _count_taps(config: Config) -> int:
    name = "deepstack_visual_indexes"
    tapped = config.sizes(name)
    return len(config.default(name) if tapped is None else tapped)


_DEEPSTACK = layers(
    merger(MERGED_WIDTH, image_output),
    depth=Elsewhere(_taps, f.vision),
    name="deepstack",
    label="DeepStack projector",
)

qwen3_vl = WITHOUT_DEEPSTACK.derive(
    "qwen3_vl",
    "Qwen3-VL",
    text=qwen3.derive("qwen3_vl_text", "Qwen3-VL", fields=MROPE, window=None),
    fields={f.vision: Tower("vision_config", {**_VISION, _taps: Read(_count_taps)})},
    towers=group(WITHOUT_DEEPSTACK.towers, as_tower("vision", _DEEPSTACK)),
)

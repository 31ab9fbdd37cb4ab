"""Kimi K2.5: any decoder, DeepSeek-V3 unless told otherwise, with the MoonViT image encoder."""

from ..model import fields as f
from ..model.blocks.compose import group, tower
from ..model.blocks.decoder import FINAL_NORM
from ..model.blocks.towers import (
    ENCODER_LAYERS,
    IMAGE_ENCODER,
    MULTIMODAL,
    area_of,
    merged_patches,
    merger,
    patch_matrix,
    positions,
    projector,
)
from ..model.expressions import Field
from ..model.readers import Fields, Size, Tower, omit
from ._tying import tied_as_published

_rows, _columns = Field[int]("rows"), Field[int]("columns")
_normed = Field[int]("projector_norm")
_VISION: Fields = {
    **omit(IMAGE_ENCODER, f.image),
    f.channels: 3,
    _rows: Size("pos_emb_height"),
    _columns: Size("pos_emb_width"),
    merged_patches: area_of("merge_kernel_size"),
}
_ENCODER = group(patch_matrix(bias=True), positions(_rows, _columns), ENCODER_LAYERS, FINAL_NORM)

kimi_k25 = MULTIMODAL.derive(
    "kimi_k25",
    "Kimi K2.5",
    fields={f.vision: Tower("vision_config", _VISION), _normed: Size("projection_hidden_size")},
    towers=group(tower(f.vision, "Vision", _ENCODER), projector(merger(_normed, f.width))),
    class_aliases={"KimiK25ForConditionalGeneration": "ForConditionalGeneration"},
    adapt=tied_as_published,
)

"""Fuyu has no tower: one matrix turns each patch into a token."""

from ..model import fields as f
from ..model.blocks.compose import as_tower, named, using
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import MULTIMODAL, flat_or_nested, patch_matrix
from ..model.expressions import Field
from ..model.readers import Size
from ._tying import TIED_AT_TOP

_side = Field[int]("patch_side")

fuyu = MULTIMODAL.derive(
    "fuyu",
    "Fuyu",
    fields={**TIED_AT_TOP, _side: Size("patch_size"), f.channels: Size("num_channels")},
    towers=as_tower(
        "vision", named("vision", using(patch_matrix(bias=True), {f.patch: _side}), label="Vision")
    ),
    heads={"ForCausalLM": LANGUAGE_MODEL, "Model": NO_HEAD},
    adapt=flat_or_nested,
)

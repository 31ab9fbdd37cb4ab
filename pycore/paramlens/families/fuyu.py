"""Fuyu has no tower: one matrix turns each patch into a token."""

from ..model import fields as f
from ..model.blocks.compose import as_tower, named, using
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import MULTIMODAL, flat_or_nested, patch_matrix
from ..model.config import Config
from ..model.expressions import Field
from ..model.family import Family
from ..model.readers import Size
from ._tying import TIED_AT_TOP

_side = Field[int]("patch_side")


def _adapt(family: Family, config: Config) -> Family:
    if config.data.get("qk_layernorm") is True:  # Published configs repeat the default at the top.
        config.find("qk_layernorm")
    return flat_or_nested(family, config)


fuyu = MULTIMODAL.derive(
    "fuyu",
    "Fuyu",
    fields={**TIED_AT_TOP, _side: Size("patch_size"), f.channels: Size("num_channels")},
    towers=as_tower(
        "vision", named("vision", using(patch_matrix(bias=True), {f.patch: _side}), label="Vision")
    ),
    heads={"ForCausalLM": LANGUAGE_MODEL, "Model": NO_HEAD},
    adapt=_adapt,
)

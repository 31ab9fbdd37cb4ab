"""Gemma 4 without towers: patches and samples of sound are only resized. Either may be absent."""

from ..model import fields as f
from ..model.blocks.compose import as_input, group, linear, norm
from ..model.blocks.towers import (
    INPUT_NORM,
    MULTIMODAL,
    TEXT_WIDTH,
    optional_towers,
    patch_matrix,
    positions,
)
from ..model.expressions import Field
from ..model.readers import Fields, Size
from ._projectors import merge_side
from ._tying import TIED_AT_TOP
from .gemma4_unified_text import gemma4_unified_text

_output, _side, _patch = Field[int]("output"), Field[int]("side"), Field[int]("unmerged_patch")
_VISION: Fields = {
    f.width: Size("mm_embed_dim"),
    f.channels: 3,
    f.norm: "layer",
    f.patch: _patch * merge_side,
    _patch: Size("patch_size"),
    merge_side: Size("pooling_kernel_size"),
    _side: Size("mm_posemb_size"),
    _output: Size("output_proj_dims"),
}
_AUDIO: Fields = {
    _output: Size(("output_proj_dims", "hidden_size", "audio_samples_per_token", "audio_embed_dim"))
}
_PROJECTOR = linear("projector", "Projector", "tower", _output, TEXT_WIDTH)
_PATCHES = group(
    as_input(norm("pixel_norm", "On pixels", f.channels * f.patch * f.patch, of="leading")),
    patch_matrix(bias=True),
    as_input(norm("patch_norm", "On patches")),
    positions(2, _side),
    INPUT_NORM,
    _PROJECTOR,
)

gemma4_unified = MULTIMODAL.derive(
    "gemma4_unified",
    "Gemma 4 Unified",
    text=gemma4_unified_text,
    fields=TIED_AT_TOP,
    adapt=optional_towers((f.vision, _VISION, _PATCHES), (f.audio, _AUDIO, _PROJECTOR)),
)

from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.compose import group, only_in, unless, weights
from ..model.expressions import Field, follows
from ..model.layers import LAST
from ..model.patterns import layers_where
from ..model.readers import Size
from ._decoders import NO_BIASES, gpt

_MULTIPLE = "intermediate_multiple_size"
_multiple = Field[int]("ffn_multiple")
_LAST_LAYER = layers_where(lambda depth: 1 << depth >> 1)
_BIAS = weights(
    "attention.output.bias", "Output bias", "attention", f.width, kind="bias", step=LAST
)

gpt_neox_japanese = gpt.derive(
    "gpt_neox_japanese",
    "GPT-NeoX Japanese",
    fields={
        **NO_BIASES,
        _multiple: Size(_MULTIPLE),
        f.ffn: follows(_multiple * f.width, "a multiple of width"),
        f.positions: "rotary",
    },
    attention=group(FUSED_ATTENTION, only_in(_LAST_LAYER, unless(f.output_bias, _BIAS))),
    write=lambda draft: draft.put(_MULTIPLE, draft.values[f.ffn] // draft.values[f.width] or 1),
)

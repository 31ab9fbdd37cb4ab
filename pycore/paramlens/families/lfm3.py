"""Liquid's LFM3: LFM2 with windows, a gate on each head, and norms on both sides of a block."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS, output_gate
from ..model.blocks.compose import group, norm_after, only_in, when
from ..model.blocks.decoder import ATTENTION_OUTPUT_NORM, FFN_OUTPUT_NORM, HYBRID_NORMS
from ..model.blocks.mixers import ATTENDS, MIXER, SHORT_CONVOLUTION
from ..model.config import Config
from ..model.expressions import Field
from ..model.patterns import Pattern, listed_kinds
from ..model.readers import Flag, Read, Size
from ..model.windows import Window
from ._decoders import decoder
from ._layer_kinds import SLIDING

_KINDS = {"conv": MIXER, ATTENDS: ATTENDS, "attention": ATTENDS, SLIDING: SLIDING}
_USUAL = Pattern((MIXER,), (MIXER, ATTENDS, MIXER, SLIDING))
_gates, _sandwiches = Field[int]("attention_gate"), Field[int]("sandwich_norms")
_NORMS_AFTER = group(
    only_in(~f.attention_layers, norm_after("mixer", "mixer_output_norm", "After the mixer")),
    only_in(f.attention_layers, ATTENTION_OUTPUT_NORM),
    FFN_OUTPUT_NORM,
)


def _kinds(config: Config) -> Pattern:
    return listed_kinds(config, "layer_types", _KINDS) or _USUAL


lfm3 = decoder.derive(
    "lfm3",
    "LFM3",
    fields={
        f.conv: Size("conv_L_cache"),
        f.conv_bias: Flag("conv_bias"),
        f.attention_layers: Read(lambda config: ~_kinds(config).layers(MIXER)),
        _gates: Flag("use_attention_gate"),
        _sandwiches: Flag("use_sandwich_norm"),
    },
    attention=group(ATTENTION, when(_gates, output_gate(f.heads)), HEAD_NORMS),
    mixer=SHORT_CONVOLUTION,
    norms=group(HYBRID_NORMS, when(_sandwiches, _NORMS_AFTER)),
    window=Window(lambda config: _kinds(config).rule(SLIDING), reads_layer_types=False),
)

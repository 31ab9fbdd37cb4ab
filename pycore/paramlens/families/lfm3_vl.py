"""LFM3-VL. Its tower, like its language model, has convolutions in place of most attention."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group, layers, linear, only_in, tower, weights, within
from ..model.blocks.decoder import FINAL_NORM, HYBRID_NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.mixers import ATTENDS, MIXER
from ..model.blocks.towers import IMAGE_WIDTH, MERGED_WIDTH, MULTIMODAL, projector
from ..model.layers import LAST
from ..model.patterns import Pattern
from ..model.readers import Fields, Size, Tower
from ._decoders import NO_BIASES
from ._layer_kinds import layers_of_kind
from ._projectors import input_norm, projector_bias, projector_width, two_matrices
from ._qwen_vision import GATED_VISION, video_patches
from ._tying import TIED_AT_TOP
from .lfm2_vl import PROJECTOR_FIELDS

_KINDS = {"conv": MIXER, ATTENDS: ATTENDS}
_USUAL = Pattern((MIXER, MIXER), (ATTENDS, MIXER))


_VISION: Fields = {
    **GATED_VISION,
    **NO_BIASES,
    f.layers: Size("num_hidden_layers"),
    f.heads: Size("num_attention_heads"),
    f.kv_heads: Size("num_key_value_heads"),
    f.conv: Size("conv_kernel_size"),
    f.attention_layers: layers_of_kind(ATTENDS, _KINDS, lambda config: _USUAL.rule(ATTENDS)),
}
_CONVOLUTION = within(
    "mixer",
    linear("mixer.input", "Input", "tower", f.width, 3 * f.width, term="convolution.input"),
    weights(
        "mixer.conv", "Convolution filters", "tower", f.width, f.conv, f.conv, term="patch_filters"
    ),
    linear("mixer.output", "Output", "tower", f.width, f.width, step=LAST),
)
_LAYERS = layers(
    only_in(~f.attention_layers, _CONVOLUTION),
    only_in(f.attention_layers, ATTENTION, HEAD_NORMS),
    FEED_FORWARD,
    HYBRID_NORMS,
)

lfm3_vl = MULTIMODAL.derive(
    "lfm3_vl",
    "LFM3-VL",
    fields={**TIED_AT_TOP, **PROJECTOR_FIELDS, f.vision: Tower("vision_config", _VISION)},
    towers=group(
        tower(f.vision, "Vision", video_patches(bias=False), _LAYERS, FINAL_NORM),
        projector(
            input_norm(IMAGE_WIDTH),
            two_matrices(MERGED_WIDTH, projector_width, bias=projector_bias),
        ),
    ),
)

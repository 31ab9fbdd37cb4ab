"""Gemma 4 with its towers. One whose config is missing or null is not built."""

from ..model import fields as f
from ..model.blocks.attention import (
    ATTENTION,
    HEAD_NORMS,
    KEY,
    QUERY,
    QUERY_SIZE,
    VALUE,
    projection,
)
from ..model.blocks.compose import as_input, group, layers, linear, named, norm, weights
from ..model.blocks.decoder import (
    ATTENTION_NORM,
    ATTENTION_OUTPUT_NORM,
    FFN_NORM,
    FFN_OUTPUT_NORM,
    SANDWICH_NORMS,
)
from ..model.blocks.feed_forward import FEED_FORWARD, FOUR_TIMES_WIDTH
from ..model.blocks.towers import (
    ENCODER_STYLE,
    INPUT_NORM,
    MULTIMODAL,
    TEXT_WIDTH,
    conformer_layers,
    optional_towers,
    patch_matrix,
    positions,
)
from ..model.config import Config
from ..model.expressions import Amount, Field
from ..model.layers import LAST, Block
from ..model.readers import Fields, Read, Size
from ._decoders import DECODER_SIZES, NO_BIASES
from ._tying import TIED_AT_TOP
from .gemma4_text import gemma4_text

_output, _side = Field[int]("output"), Field[int]("side")
_first, _second = Field[int]("first_channels"), Field[int]("second_channels")
_PLAIN: Fields = {**NO_BIASES, f.norm: "rms"}

_VISION: Fields = {
    **DECODER_SIZES,
    **_PLAIN,
    f.gated: 1,
    f.channels: 3,
    f.patch: Size("patch_size"),
    _side: Size("position_embedding_size"),
    _output: Size("output_proj_dims", f.width),
}
_VISION_BODY = group(
    patch_matrix(), positions(2, _side), layers(ATTENTION, HEAD_NORMS, FEED_FORWARD, SANDWICH_NORMS)
)


def _channels(config: Config) -> list[int]:
    name = "subsampling_conv_channels"
    channels = config.sizes(name, low=1)
    if channels is not None and len(channels) < 2:
        config.reject(name, "must hold two sizes")
    return channels or config.default(name)


def _subsampling(name: str, outputs: Amount, inputs: Amount) -> Block:
    prefix = f"{name}_convolution"
    kernels = weights("weight", "Kernels", "tower", outputs, inputs, 3, 3, term=prefix)
    return named(
        prefix, kernels, norm("norm", "Norm", outputs), label=f"{name.capitalize()} convolution"
    )


_AUDIO: Fields = {
    **ENCODER_STYLE,
    **_PLAIN,
    f.width: Size("hidden_size"),
    f.layers: Size("num_hidden_layers"),
    f.heads: Size("num_attention_heads"),
    f.ffn: FOUR_TIMES_WIDTH,
    f.conv: Size("conv_kernel_size"),
    _output: Size("output_proj_dims"),
    _first: Read(lambda config: _channels(config)[0]),
    _second: Read(lambda config: _channels(config)[1]),
}
_HALF_STEP = group(FEED_FORWARD, FFN_NORM, FFN_OUTPUT_NORM)
_AUDIO_ATTENTION = group(
    QUERY,
    KEY,
    VALUE,
    projection("output", "Output", f.width, f.width, step=LAST),
    projection("distance", "Relative position", f.width, QUERY_SIZE),
    weights("attention.scale", "Query scale", "attention", f.head_dim),
    ATTENTION_NORM,
    ATTENTION_OUTPUT_NORM,
)
_CONVOLUTION = group(
    linear("input", "Input", "tower", f.width, 2 * f.width, term="convolution.input"),
    weights("weight", "Kernels", "tower", f.width, f.conv, term="convolution"),
    linear("output", "Output", "tower", f.width, f.width, term="convolution.output", step=LAST),
    INPUT_NORM,
    norm("inner_norm", "Inner norm"),
)
CONFORMER_LAYERS = conformer_layers(_HALF_STEP, _AUDIO_ATTENTION, _CONVOLUTION)
# Two convolutions that shorten the spectrogram, then a conformer.
_AUDIO_BODY = group(
    as_input(
        _subsampling("first", _first, 1),
        _subsampling("second", _second, _first),
        linear("input", "Input", "tower", _first // 4 * _second, f.width, term="audio.input"),
    ),
    CONFORMER_LAYERS,
    linear("output", "Final", "tower", f.width, _output, bias=True, term="audio.output"),
)
_PROJECTOR = linear("projector", "Projector", "tower", _output, TEXT_WIDTH)

gemma4 = MULTIMODAL.derive(
    "gemma4",
    "Gemma 4",
    text=gemma4_text,
    fields=TIED_AT_TOP,
    adapt=optional_towers(
        (f.vision, _VISION, _VISION_BODY + _PROJECTOR), (f.audio, _AUDIO, _AUDIO_BODY + _PROJECTOR)
    ),
)

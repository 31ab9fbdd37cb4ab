"""Gemma 4's audio tower: two convolutions that shorten the spectrogram, then a conformer."""

from ..model.blocks.attention import KEY, QUERY, VALUE, query_size
from ..model.blocks.compose import Amount, Block, group, layers, linear, named, norm, weights
from ..model.blocks.decoder import ATTENTION_NORM, FFN_NORM
from ..model.blocks.feed_forward import FEED_FORWARD, FOUR_TIMES_WIDTH
from ..model.blocks.towers import ENCODER_STYLE
from ..model.config import Config
from ..model.fields import Read, Size
from ..model.values import Follows
from . import llama


def _channels(config: Config) -> list[int]:
    channels = config.sizes("subsampling_conv_channels", low=1)
    if channels is not None and len(channels) < 2:
        config.reject("subsampling_conv_channels", "must hold two sizes")
    return channels or [128, 32]


FIELDS = ENCODER_STYLE | {
    **llama.NO_BIASES,
    "norm": "rms",
    "width": Size("hidden_size", 1024),
    "layers": Size("num_hidden_layers", 12),
    "heads": Size("num_attention_heads", 8),
    "ffn": FOUR_TIMES_WIDTH,
    "conv": Size("conv_kernel_size", 5),
    "output": Size("output_proj_dims", 1536),
    "channels": Read(_channels),
    "first": Follows(lambda v: v["channels"][0]),
    "second": Follows(lambda v: v["channels"][1]),
}


def _subsampling(name: str, inputs: Amount) -> Block:
    """`name` is also the value that holds its number of channels."""
    return named(
        f"{name}_convolution",
        weights("weight", "Kernels", "tower", name, inputs, 3, 3),
        norm("norm", "Norm", name),
        label=f"{name.capitalize()} convolution",
    )


_HALF_STEP = group(FEED_FORWARD, FFN_NORM, norm("ffn_output_norm", "After feed-forward"))
_ATTENTION = group(
    QUERY,
    KEY,
    VALUE,
    linear("attention.output", "Output", "tower", "width", "width"),
    linear("attention.distance", "Relative position", "tower", "width", query_size),
    weights("attention.scale", "Query scale", "tower", "head_dim"),
    ATTENTION_NORM,
    norm("attention_output_norm", "After attention"),
)
_CONVOLUTION = group(
    linear("input", "Input", "tower", "width", lambda v: 2 * v["width"]),
    weights("weight", "Kernels", "tower", "width", "conv"),
    linear("output", "Output", "tower", "width", "width"),
    norm("input_norm", "Input norm"),
    norm("inner_norm", "Inner norm"),
)

BODY = group(
    _subsampling("first", 1),
    _subsampling("second", "first"),
    linear("input", "Input", "tower", lambda v: v["first"] // 4 * v["second"], "width"),
    layers(
        named("first", _HALF_STEP, label="First network"),
        _ATTENTION,
        named("convolution", _CONVOLUTION, label="Convolution"),
        named("second", _HALF_STEP, label="Second network"),
        norm("output_norm", "After the layer"),
    ),
    linear("output", "Final", "tower", "width", "output", bias=True),
)

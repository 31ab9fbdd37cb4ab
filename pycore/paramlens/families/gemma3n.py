"""Gemma 3n with its towers: MobileNet-V5, and the conformer that Gemma 4 kept."""

from ..model import fields as f
from ..model.blocks.compose import as_input, group, linear, named, norm, tower, weights
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.blocks.towers import ENCODER_STYLE, MULTIMODAL, TEXT_WIDTH, kernels
from ..model.config import Config
from ..model.expressions import Field
from ..model.family import Family
from ..model.layers import Block
from ..model.readers import Fields, Size, Tower, Unsupported
from ._decoders import NO_BIASES
from ._mobilenet import ARCHITECTURE, MOBILENET
from ._tying import TIED_AT_TOP
from .gemma3n_text import gemma3n_text
from .gemma4 import CONFORMER_LAYERS

_tokens = Field[int]("marker_tokens")
_TOWER: Fields = {f.width: Size("hidden_size"), _tokens: Size("vocab_size"), f.norm: "rms"}
_AUDIO: Fields = {
    **ENCODER_STYLE,
    **NO_BIASES,
    **_TOWER,
    f.layers: Size("conf_num_hidden_layers"),
    f.heads: Size("conf_num_attention_heads"),
    f.ffn: FOUR_TIMES_WIDTH,
    f.conv: Size("conf_conv_kernel_size"),
}
_PROJECTOR = named(
    "projector",
    weights("markers", "Marker table", "tower", _tokens, f.width),
    norm("marker_norm", "On markers"),
    norm("norm", "On the tower’s output"),
    linear("output", "Output", "tower", f.width, TEXT_WIDTH),
    label="Projector",
)


def _pair(config: Config, name: str, value: object) -> list[int]:
    sizes = Config({name: value}, path=config.path).sizes(name, low=1) or []
    if len(sizes) != 2:
        config.reject(name, "must hold two sizes for each of two convolutions")
    return sizes


def _pairs(config: Config, name: str) -> list[list[int]]:
    both = config.get(name) or config.default(name)
    return [
        _pair(config, name, one)
        for one in (both if isinstance(both, list) and len(both) == 2 else [None])
    ]


def _subsampling(config: Config) -> Block:
    """Two convolutions that shorten the spectrogram."""
    name = "sscp_conv_channel_size"
    channels = _pair(config, name, config.get(name) or config.default(name))
    windows = _pairs(config, "sscp_conv_kernel_size")
    strides = _pairs(config, "sscp_conv_stride_size")
    bands, blocks = config.size("input_feat_size"), []
    for n, word in enumerate(("first", "second")):
        bands = max((bands + 2 - windows[n][1]) // strides[n][1] + 1, 0)
        key, shape = f"{word}_convolution", (*windows[n], [1, *channels][n], channels[n])
        blocks.append(
            kernels(key, f"{word.capitalize()} convolution", *shape, bias=False, term=key)
        )
        blocks.append(norm(f"{key}.norm", f"After the {word} convolution", channels[n]))
    return as_input(
        *blocks, linear("input", "Input", "tower", bands * channels[1], f.width, term="audio.input")
    )


def _adapt(family: Family, config: Config) -> Family:
    vision = config.section("vision_config")
    vision.text("architecture", ARCHITECTURE, (ARCHITECTURE,))
    Unsupported("model_args").read(vision)
    audio = tower(
        f.audio, "Audio", _subsampling(config.section("audio_config")), CONFORMER_LAYERS, _PROJECTOR
    )
    return family.changed(towers=group(family.towers, audio))


gemma3n = MULTIMODAL.derive(
    "gemma3n",
    "Gemma 3n",
    text=gemma3n_text,
    fields={
        **TIED_AT_TOP,
        f.vision: Tower("vision_config", _TOWER),
        f.audio: Tower("audio_config", _AUDIO),
    },
    towers=tower(f.vision, "Vision", MOBILENET, _PROJECTOR),
    adapt=_adapt,
)

"""Qwen2.5-Omni. A talker turns the thinker's output into codes, and a vocoder those into sound."""

from collections.abc import Iterator

from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import as_input, group, layers, linear, named, sited, weights
from ..model.blocks.decoder import FINAL_NORM
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import ENCODER_LAYERS, ENCODER_STYLE, kernels, stage_sizes
from ..model.config import Config
from ..model.expressions import Field, Values
from ..model.layers import Block
from ..model.readers import Fields, Size, Tower
from ._thinkers import SPEECH_DECODER, as_thinker, snakes, speaking, speech, waveform
from .qwen2_5_omni_thinker import qwen2_5_omni_thinker

_talker, _vocoder = Field[Values]("talker"), Field[Values]("vocoder")
_codes, _code_width = Field[int]("codes"), Field[int]("code_width")
_mel_bins, _ratio = Field[int]("mel_bins"), Field[int]("ffn_ratio")
_voice, _voice_summary = Field[int]("voice"), Field[int]("voice_summary")
_DIFFUSION, _BIGVGAN = "token2wav_config.dit_config", "token2wav_config.bigvgan_config"

_TALKER_FIELDS: Fields = {
    **SPEECH_DECODER,
    f.qkv_bias: 1,
    f.output_bias: 0,
    _codes: Size("vocab_size"),
    _code_width: Size("embedding_size"),
}
_TALKER = group(
    as_input(
        weights("codes", "Code table", "tower", _codes, _code_width),
        linear("input", "Input", "tower", _code_width, f.width, True, term="speech.input"),
    ),
    ENCODER_LAYERS,
    FINAL_NORM,
    linear("code_head", "Code head", "tower", f.width, _codes),
)

_DIFFUSION_FIELDS: Fields = {
    **ENCODER_STYLE,
    f.width: Size("hidden_size"),
    f.layers: Size("num_hidden_layers"),
    f.heads: Size("num_attention_heads"),
    f.head_dim: Size("head_dim"),
    f.ffn: _ratio * f.width,
    _ratio: Size("ff_mult"),
    _codes: Size("num_embeds"),
    _code_width: Size("emb_dim"),
    _mel_bins: Size("mel_dim"),
    _voice: Size("enc_emb_dim"),
    _voice_summary: Size("enc_dim"),
}
_INPUTS = _mel_bins + _voice + _voice_summary + _code_width
_DIFFUSION_TRANSFORMER = group(
    as_input(
        weights("codes", "Code table", "tower", _codes + 1, _code_width),
        linear("time_input", "Time step: input", "tower", 256, f.width, True, term="time_step"),
        linear(
            "time_output", "Time step: output", "tower", f.width, f.width, True, term="time_step"
        ),
        linear("input", "Input", "tower", _INPUTS, f.width, True, term="speech.input"),
    ),
    layers(
        ATTENTION,
        FEED_FORWARD,
        linear("modulation", "Modulation", "tower", f.width, 6 * f.width, True),
    ),
    linear("modulation", "Final modulation", "tower", f.width, 2 * f.width, True),
    linear("spectrogram", "Spectrogram", "tower", f.width, _mel_bins, True),
)


def _voice_encoder(config: Config) -> Iterator[Block]:
    """ECAPA-TDNN, which sums up a sample of the voice to speak in."""
    channels, windows = stage_sizes(config, "enc_channels"), stage_sizes(config, "enc_kernel_sizes")
    if len(windows) != len(channels):
        config.reject("enc_kernel_sizes", "must be as long as enc_channels")
    splits, squeezed = config.size("enc_res2net_scale"), config.size("enc_se_channels")
    yield kernels("input", "Input", windows[0], _mel_bins, channels[0])
    for n in range(1, len(channels) - 1):
        width, split = channels[n], channels[n] // splits
        yield named(
            f"stage{n}",
            kernels("input", "Input", channels[n - 1], width),
            kernels("splits", "Split", windows[n], split, (splits - 1) * split),
            kernels("output", "Output", width, width),
            kernels("squeeze", "Squeeze", width, squeezed),
            kernels("excite", "Excitation", squeezed, width),
            label=f"Stage {n}",
        )
    width, scored = channels[-1], config.size("enc_attention_channels")
    yield kernels("merge", "Merging", windows[-1], width, width)
    yield kernels("pooling_input", "Pooling input", 3 * width, scored)
    yield kernels("pooling_output", "Pooling output", scored, width)
    yield kernels("output", "Output", 2 * width, _voice_summary)


def _bigvgan(config: Config) -> Iterator[Block]:
    """Each stage halves the channels, then has six convolutions of each window, joined here."""
    dilations = config.get("resblock_dilation_sizes") or config.default("resblock_dilation_sizes")
    if not isinstance(dilations, list):
        config.reject("resblock_dilation_sizes", "must be a list")
    windows = stage_sizes(config, "resblock_kernel_sizes")[: len(dilations)]
    stages = len(stage_sizes(config, "upsample_rates"))
    widening = stage_sizes(config, "upsample_kernel_sizes")
    if len(widening) < stages:
        config.reject("upsample_kernel_sizes", "must be as long as upsample_rates")
    width = config.size("upsample_initial_channel")
    yield kernels("input", "Input", 7, config.size("mel_dim"), width)
    for n in range(stages):
        inputs, width = width, width // 2
        residual = group(
            weights("residual.weight", "Residual filters", "tower", 6, sum(windows), width, width),
            weights("residual.bias", "Residual bias", "tower", 6, len(windows), width, kind="bias"),
        )
        yield named(
            f"stage{n + 1}",
            kernels("upsampling", "Upsampling", widening[n], inputs, width, term="upsampling"),
            sited(residual, term="kernels"),
            snakes("activations", "Activations", 6 * len(windows), width),
            label=f"Stage {n + 1}",
        )
    yield snakes("activation", "Final activation", 1, width)
    yield kernels("output", "Output", 7, width, 1, bias=False)


def _speech(config: Config) -> tuple[Fields, Block]:
    voice = named("voice", *_voice_encoder(config.section(_DIFFUSION)), label="Voice encoder")
    fields: Fields = {
        _talker: Tower("talker_config", _TALKER_FIELDS),
        _vocoder: Tower(_DIFFUSION, _DIFFUSION_FIELDS),
    }
    return fields, group(
        speech(_talker, "Talker", _TALKER),
        speech(_vocoder, "Vocoder", as_input(voice), _DIFFUSION_TRANSFORMER),
        waveform(*_bigvgan(config.section(_BIGVGAN))),
    )


qwen2_5_omni = as_thinker(qwen2_5_omni_thinker).derive(
    "qwen2_5_omni",
    "Qwen2.5-Omni",
    class_aliases={"Qwen2_5OmniModel": "ForConditionalGeneration"},
    adapt=speaking(_speech),
)

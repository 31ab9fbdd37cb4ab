"""Qwen3-Omni. A talker writes a frame's first code, a predictor the rest, a vocoder the sound."""

from collections.abc import Iterator

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import as_input, group, layers, linear, named, norm, unless, weights
from ..model.blocks.decoder import FINAL_NORM, NORMS
from ..model.blocks.feed_forward import EXPERTS, FEED_FORWARD, GATED_SHARED_EXPERT
from ..model.blocks.towers import kernels, stage_sizes
from ..model.config import Config
from ..model.expressions import Elsewhere, Field, Values
from ..model.layers import Block
from ..model.readers import Fields, Flag, Size, Tower, Under
from ._image_encoders import SCALED_LAYERS
from ._thinkers import SPEECH_DECODER, as_thinker, snakes, speaking, speech, waveform
from .qwen3_omni_moe_thinker import qwen3_omni_moe_thinker

_talker, _predictor = Field[Values]("talker"), Field[Values]("predictor")
_vocoder = Field[Values]("vocoder")
_codes, _books = Field[int]("codes"), Field[int]("codebooks")
_thoughts, _talker_tied = Field[int]("talker_input"), Field[int]("talker_tied")

_TALKER_FIELDS: Fields = {
    **SPEECH_DECODER,
    _codes: Size("vocab_size"),
    f.experts: Size("num_experts"),
    f.expert_ffn: Size("moe_intermediate_size"),
    f.shared_ffn: Size("shared_expert_intermediate_size"),
}
_RESIZING = group(
    linear("input", "Input", "tower", Elsewhere(_thoughts), f.ffn, True, term="speech.input"),
    linear("output", "Output", "tower", f.ffn, f.width, True, term="speech.input"),
)
_TALKER = group(
    as_input(
        weights("codes", "Code table", "tower", _codes, f.width),
        named("text", _RESIZING, label="From text"),
        named("thoughts", _RESIZING, label="From the thinker"),
    ),
    layers(ATTENTION, HEAD_NORMS, EXPERTS, GATED_SHARED_EXPERT, NORMS),
    FINAL_NORM,
    unless(Elsewhere(_talker_tied), linear("code_head", "Code head", "tower", f.width, _codes)),
)
_PREDICTOR = group(
    as_input(weights("codes", "Code tables", "tower", _books - 1, _codes, f.width)),
    layers(ATTENTION, HEAD_NORMS, FEED_FORWARD, NORMS),
    FINAL_NORM,
    weights("code_head", "Code heads", "tower", _books - 1, f.width, _codes),
)
_VOCODER = group(
    as_input(weights("codes", "Code tables", "tower", _books, _codes, f.width)),
    SCALED_LAYERS,
    FINAL_NORM,
)
_FIELDS: Fields = {
    _thoughts: Under("talker_config", Size("thinker_hidden_size")),
    _talker_tied: Under("talker_config", Flag("tie_word_embeddings")),
    _talker: Tower("talker_config.text_config", _TALKER_FIELDS),
    _predictor: Tower(
        "talker_config.code_predictor_config",
        {**SPEECH_DECODER, _codes: Size("vocab_size"), _books: Size("num_code_groups")},
    ),
    _vocoder: Tower(
        "code2wav_config",
        {**SPEECH_DECODER, _codes: Size("codebook_size"), _books: Size("num_quantizers")},
    ),
}


def _convolutions(config: Config) -> Iterator[Block]:
    """ConvNeXt blocks at the vocoder's width, then stages that each halve the channels."""
    width = config.size("hidden_size")
    for n, factor in enumerate(stage_sizes(config, "upsampling_ratios"), 1):
        yield named(
            f"block{n}",
            kernels("upsampling", "Upsampling", factor, width, width, term="upsampling"),
            kernels("depthwise", "Depthwise", 7, width, term="convolution"),
            norm("norm", "Norm", width, "layer"),
            kernels("up", "Up", width, 4 * width),
            kernels("down", "Down", 4 * width, width),
            weights("result_scale", "Result scale", "tower", width),
            label=f"Block {n}",
        )
    inputs, width = width, config.size("decoder_dim")
    yield kernels("input", "Input", 7, inputs, width)
    for n, rate in enumerate(stage_sizes(config, "upsample_rates"), 1):
        inputs, width = width, width // 2
        yield named(
            f"stage{n}",
            snakes("activation", "First activation", 1, inputs),
            kernels("upsampling", "Upsampling", 2 * rate, inputs, width, term="upsampling"),
            kernels("residual", "Residual", 7, width, 3 * width),
            kernels("mixing", "Mixing", width, 3 * width),
            snakes("activations", "Activations", 6, width),
            label=f"Stage {n}",
        )
    yield snakes("activation", "Final activation", 1, width)
    yield kernels("output", "Output", 7, width, 1)


def _speech(config: Config) -> tuple[Fields, Block]:
    return _FIELDS, group(
        speech(_talker, "Talker", _TALKER),
        speech(_predictor, "Code predictor", _PREDICTOR),
        speech(_vocoder, "Vocoder", _VOCODER),
        waveform(*_convolutions(config.section("code2wav_config"))),
    )


qwen3_omni_moe = as_thinker(qwen3_omni_moe_thinker).derive(
    "qwen3_omni_moe", "Qwen3-Omni", adapt=speaking(_speech)
)

"""Whisper. The settings are the decoder's; the encoder is a tower, and shares only its width."""

from ..model import fields as f
from ..model.blocks.attention import (
    CACHE,
    CROSS_NORM,
    KEY,
    OUTPUT,
    QUERY,
    VALUE,
    attends,
    cross,
    without_encoder,
)
from ..model.blocks.compose import as_input, group, layers, runs, tower, using, when
from ..model.blocks.decoder import FINAL_NORM, NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import LANGUAGE_MODEL, output_table
from ..model.blocks.towers import ENCODER_STYLE, TEXT_WIDTH, kernels, positions
from ..model.expressions import Elsewhere, Field
from ..model.family import Family, Head
from ..model.readers import Fields, Flag, Size, Tower
from ._encoders import write_other_heads

mel_bins = Field[int]("mel_bins")
AUDIO_FIELDS: Fields = {
    **ENCODER_STYLE,
    f.width: Size("d_model"),
    f.layers: Size("encoder_layers"),
    f.ffn: Size("encoder_ffn_dim"),
    mel_bins: Size("num_mel_bins"),
    f.frames: Size("max_source_positions"),
    f.heads: 1,  # However many heads share the width, the tensors are the same.
}
_KEY_AND_VALUE = group(using(KEY, {f.qkv_bias: 0}), VALUE)
_PROJECTIONS = group(QUERY, _KEY_AND_VALUE, OUTPUT)
CONVOLUTIONS = as_input(
    kernels("conv1", "First convolution", 3, mel_bins, f.width, term="conv1"),
    kernels("conv2", "Second convolution", 3, f.width, f.width, term="conv2"),
)
AUDIO_LAYERS = layers(_PROJECTIONS, FEED_FORWARD, NORMS)
AUDIO_ENCODER = group(CONVOLUTIONS, positions(f.frames), AUDIO_LAYERS, FINAL_NORM)
"""Other models borrow it as their audio tower."""
_ENCODER = tower(f.audio, "Audio encoder", AUDIO_ENCODER, name="encoder")
_has_encoder = Field[int]("has_encoder", 0)
_ENCODER_FIELDS: Fields = {
    f.audio: Tower("", {**AUDIO_FIELDS, f.width: TEXT_WIDTH}),
    _has_encoder: 1,
}
_CROSS = when(
    _has_encoder,
    # A sound's keys and values are made once.
    cross(QUERY, runs(_KEY_AND_VALUE, 0), OUTPUT)
    + attends("cross", frames=Elsewhere(f.frames, f.audio)),
    otherwise=without_encoder(cross(_PROJECTIONS)),
)

whisper = Family(ffn=FEED_FORWARD, norms=NORMS).derive(
    "whisper",
    "Whisper",
    fields={
        **ENCODER_STYLE,
        f.vocab: Size("vocab_size"),
        f.context: Size("max_target_positions"),
        f.width: Size("d_model"),
        f.layers: Size("decoder_layers"),
        f.heads: Size("decoder_attention_heads"),
        f.ffn: Size("decoder_ffn_dim"),
        f.tied: Flag("tie_word_embeddings"),
        f.positions: "learned",
        f.needs_padding_token: 1,
    },
    attention=group(_PROJECTIONS, CACHE, _CROSS, CROSS_NORM),
    heads={
        "ForConditionalGeneration": Head(_ENCODER + output_table(), _ENCODER_FIELDS, ties=True),
        "Model": Head(_ENCODER, _ENCODER_FIELDS),
        "ForCausalLM": LANGUAGE_MODEL,
    },
    write=lambda draft: write_other_heads(draft, "encoder_attention_heads"),
)

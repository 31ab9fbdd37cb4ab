"""RWKV-4: a decaying average stands in for attention, and each block also sees the last token."""

from ..model import fields as f
from ..model.blocks.compose import (
    as_input,
    group,
    layers,
    linear,
    norm,
    norm_before,
    state,
    weights,
    when,
)
from ..model.blocks.decoder import FFN_NORM, FINAL_NORM, token_table
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.blocks.heads import DECODER_HEADS
from ..model.blocks.mixers import mixer_output, mixer_projection, mixer_weights
from ..model.family import Family
from ..model.layers import LAST, SECOND
from ..model.readers import Flag, Lazy, Size
from ._mamba import usually_the_width

_TIME_MIXING = group(
    norm_before("leading", "mixer_norm", "Before the mixer"),
    mixer_weights("shift", "Token shift", 3, f.width),
    mixer_projection("key_value", "Key and value", f.width, 2 * f.mixer_width),
    mixer_projection("gate", "Receptance", f.width, f.mixer_width),
    mixer_weights("decay", "Decay rates", f.mixer_width),
    mixer_weights("bonus", "Current token’s bonus", f.mixer_width),
    mixer_output(f.mixer_width),
    state("recurrent", 3 * f.mixer_width),  # An average's two sums, and their largest exponent.
    state("convolution", 2 * f.width),  # The last token, as each of the two blocks saw it.
)
_CHANNEL_MIXING = group(
    FFN_NORM,
    weights("ffn.shift", "Token shift", "ffn", 2, f.width),
    linear("ffn.up", "Up", "ffn", f.width, f.ffn, step=SECOND),
    linear("ffn.down", "Down", "ffn", f.ffn, f.width, step=LAST),
    linear("ffn.receptance", "Receptance", "ffn", f.width, f.width, step=LAST),
)

rwkv = Family(heads=DECODER_HEADS).derive(
    "rwkv",
    "RWKV-4",
    fields={
        f.vocab: Size("vocab_size"),
        f.width: Size("hidden_size"),
        f.layers: Size("num_hidden_layers"),
        f.ffn: Size("intermediate_size", FOUR_TIMES_WIDTH),
        f.tied: Flag("tie_word_embeddings"),
        f.norm: "layer",
        f.mixer_width: usually_the_width("attention_hidden_size"),
        f.usual_context: Lazy(lambda config: config.size("context_length")),
    },
    body=group(
        token_table(),
        as_input(when(f.layers, norm("embedding.norm", "On embeddings"))),
        layers(_TIME_MIXING, _CHANNEL_MIXING),
        FINAL_NORM,
    ),
)

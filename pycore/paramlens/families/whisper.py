"""Whisper. The settings are the decoder's; the encoder is a tower, and shares only its width."""

from ..model.blocks.audio import WHISPER_ATTENTION, WHISPER_ENCODER, WHISPER_ENCODER_FIELDS
from ..model.blocks.compose import group, tower
from ..model.blocks.cross_attention import CROSS_NORM, cross
from ..model.blocks.decoder import decoder
from ..model.blocks.heads import LANGUAGE_MODEL, output_table
from ..model.blocks.towers import ENCODER_STYLE
from ..model.family import Family, Head
from ..model.fields import Flag, Section, Size
from ..model.values import Follows

FIELDS = ENCODER_STYLE | {
    "vocab": Size("vocab_size", 51_865),
    "context": Size("max_target_positions", 448),
    "width": WHISPER_ENCODER_FIELDS["width"],
    "layers": Size("decoder_layers", 4),
    "heads": Size("decoder_attention_heads", 6),
    "ffn": Size("decoder_ffn_dim", 1536),
    "tied": Flag("tie_word_embeddings", True),
    "positions": "learned",
}
_ENCODER = tower("encoder", "Audio encoder", WHISPER_ENCODER)
_ENCODER_FIELDS = {
    "encoder": Section("", WHISPER_ENCODER_FIELDS | {"width": Follows(lambda v: v.outer["width"])})
}

FAMILY = Family(
    "whisper",
    "Whisper",
    FIELDS,
    decoder(group(WHISPER_ATTENTION, cross(WHISPER_ATTENTION), CROSS_NORM)),
    {
        "WhisperForConditionalGeneration": Head(
            group(_ENCODER, output_table()), _ENCODER_FIELDS, ties=True
        ),
        "WhisperModel": Head(_ENCODER, _ENCODER_FIELDS),
        "WhisperForCausalLM": LANGUAGE_MODEL,
    },
)

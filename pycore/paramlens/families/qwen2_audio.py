"""Qwen2-Audio: any decoder, and Whisper's encoder, joined by one matrix."""

from ..model.blocks.audio import WHISPER_ENCODER, WHISPER_ENCODER_FIELDS
from ..model.blocks.compose import group, linear, tower
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Section, Size, with_defaults
from ._chosen_text import chosen_text
from ._image_encoders import projector

_ENCODER_TYPE = "qwen2_audio_encoder"
_AUDIO_FIELDS = with_defaults(WHISPER_ENCODER_FIELDS, width=1280, layers=32, mel_bins=128) | {
    "ffn": Size(("intermediate_size", "encoder_ffn_dim"), 5120)
}
_FIELDS = {
    "tied": 0,  # transformers never ties this head, whatever the config says.
    "audio": Section("audio_config", _AUDIO_FIELDS),
}
_TOWERS = group(
    tower("audio", "Audio", WHISPER_ENCODER),
    projector(linear("output", "Output", "tower", lambda v: v["audio"]["width"], "width", True)),
)
_CLASSES = {"Qwen2AudioForConditionalGeneration": LANGUAGE_MODEL, "Qwen2AudioModel": NO_HEAD}


def _adapt(config: Config) -> Family:
    config.section("audio_config").text("model_type", _ENCODER_TYPE, (_ENCODER_TYPE,))
    text = chosen_text(config, "qwen2")
    return with_towers("qwen2_audio", "Qwen2-Audio", text, _FIELDS, _TOWERS, _CLASSES)


FAMILY = _adapt(Config({}))._replace(adapt=_adapt)

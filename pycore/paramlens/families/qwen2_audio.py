"""Qwen2-Audio: any decoder, and Whisper's encoder, joined by one matrix."""

from ..model import fields as f
from ..model.blocks.compose import group, linear, tower
from ..model.blocks.towers import MULTIMODAL, only_usual_type, projector
from ..model.expressions import Elsewhere
from ..model.readers import Tower
from .whisper import AUDIO_ENCODER, AUDIO_FIELDS

qwen2_audio = MULTIMODAL.derive(
    "qwen2_audio",
    "Qwen2-Audio",
    fields={
        f.tied: 0,  # transformers never ties this head, whatever the config says.
        f.audio: Tower("audio_config", AUDIO_FIELDS),
    },
    towers=group(
        tower(f.audio, "Audio", AUDIO_ENCODER),
        projector(
            linear("output", "Output", "tower", Elsewhere(f.width, f.audio), f.width, True),
            of="audio",
        ),
    ),
    adapt=only_usual_type("audio_config"),
)

"""Voxtral: any decoder, and Whisper's encoder, whose frames are joined to its FFN's width."""

from ..model import fields as f
from ..model.blocks.compose import group, tower
from ..model.blocks.towers import projector
from ..model.expressions import Elsewhere
from ._projectors import two_matrices
from .qwen2_audio import qwen2_audio
from .whisper import AUDIO_ENCODER

_voxtral = qwen2_audio.derive(
    "voxtral",
    "Voxtral",
    towers=group(
        tower(f.audio, "Audio", AUDIO_ENCODER),
        projector(two_matrices(Elsewhere(f.ffn, f.audio), bias=False), of="audio"),
    ),
)
# Its own defaults for the language model also fill the gaps in a text_config that is given.
_sections = dict(_voxtral.facts.sections)
_sections["text_config"] = {**_sections["text_config"], "always": True}

voxtral = _voxtral._replace(facts=_voxtral.facts._replace(sections=_sections))

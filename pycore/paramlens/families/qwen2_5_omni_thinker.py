"""The part of Qwen2.5-Omni that reads: Qwen2.5-VL, with Whisper's encoder as well."""

from ..model import fields as f
from ..model.blocks.compose import group, linear, tower, weights
from ..model.blocks.decoder import FINAL_NORM
from ..model.blocks.towers import projector
from ..model.readers import Tower, omit
from ._projectors import audio_output, with_output
from ._qwen_audio import AUDIO_WIDTH
from ._tying import TIED_AT_TOP
from .qwen2 import qwen2
from .qwen2_5_vl import qwen2_5_vl
from .whisper import AUDIO_FIELDS, AUDIO_LAYERS, CONVOLUTIONS

qwen2_5_omni_thinker = with_output(qwen2_5_vl, audio_output, "audio_config", "output_dim").derive(
    "qwen2_5_omni_thinker",
    "Qwen2.5-Omni Thinker",
    text=qwen2.derive("qwen2_5_omni_text", "Qwen2.5-Omni", fields={f.mrope_section: (16, 24, 24)}),
    fields={**TIED_AT_TOP, f.audio: Tower("audio_config", omit(AUDIO_FIELDS, f.frames))},
    towers=group(
        qwen2_5_vl.towers,
        tower(f.audio, "Audio", CONVOLUTIONS, AUDIO_LAYERS, FINAL_NORM),
        projector(
            linear("output", "Output", "tower", AUDIO_WIDTH, audio_output, bias=True),
            weights("markers", "Start and end of a sound", "tower", 2, audio_output),
            of="audio",
            name="audio_projector",
        ),
    ),
    adapt=None,
)

"""Any decoder, and Whisper's encoder, several of whose frames become one token."""

from ..model import fields as f
from ..model.blocks.compose import group, norm, tower
from ..model.blocks.towers import MULTIMODAL, projector
from ..model.expressions import Elsewhere, Field
from ..model.readers import Flag, Size, Tower
from ._projectors import projector_bias, two_matrices
from ._tying import TIED_AT_TOP
from .whisper import AUDIO_ENCODER, AUDIO_FIELDS

_frames = Field[int]("merged_frames")

moss_transcribe_diarize = MULTIMODAL.derive(
    "moss_transcribe_diarize",
    "MOSS Transcribe Diarize",
    fields={
        **TIED_AT_TOP,
        f.audio: Tower("audio_config", AUDIO_FIELDS),
        _frames: Size("audio_merge_size"),
        projector_bias: Flag("projector_bias"),
    },
    towers=group(
        tower(f.audio, "Audio", AUDIO_ENCODER),
        projector(
            two_matrices(Elsewhere(f.width, f.audio) * _frames, bias=projector_bias),
            norm("norm", "Final", kind="layer"),
            of="audio",
        ),
    ),
)

"""The audio encoder of Qwen3's speech models, which others took up."""

from ..model import fields as f
from ..model.blocks.compose import as_input, group, linear, tower
from ..model.blocks.decoder import FINAL_NORM
from ..model.blocks.towers import ENCODER_LAYERS, kernels, projector
from ..model.expressions import Elsewhere, Field, ceil_div
from ..model.readers import Fields, Size, Tower, omit
from ._projectors import audio_output, two_matrices
from .whisper import AUDIO_FIELDS, mel_bins

AUDIO_WIDTH = Elsewhere(f.width, f.audio)
_channels = Field[int]("subsampling_channels")
subsampled = Field[int]("subsampled_width")
SUBSAMPLED = _channels * ceil_div(mel_bins, 8)
SUBSAMPLING_FIELDS: Fields = {_channels: Size("downsample_hidden_size"), subsampled: SUBSAMPLED}
SUBSAMPLING = as_input(
    kernels("conv1", "First convolution", 3, 3, 1, _channels, term="first_convolution"),
    kernels("conv2", "Second convolution", 3, 3, _channels, _channels, term="second_convolution"),
    kernels("conv3", "Third convolution", 3, 3, _channels, _channels, term="third_convolution"),
    linear("input", "Input", "tower", subsampled, f.width, term="audio.input"),
)
AUDIO = Tower("audio_config", {**omit(AUDIO_FIELDS, f.frames), **SUBSAMPLING_FIELDS})
AUDIO_TOWER = group(
    tower(f.audio, "Audio", SUBSAMPLING, ENCODER_LAYERS, FINAL_NORM),
    projector(
        two_matrices(AUDIO_WIDTH, AUDIO_WIDTH, audio_output), of="audio", name="audio_projector"
    ),
)

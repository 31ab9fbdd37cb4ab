"""The part of Qwen3-Omni that reads: Qwen3-VL MoE, with an audio encoder as well."""

from ..model import fields as f
from ..model.blocks.compose import group
from ..model.windows import Window
from ._projectors import audio_output, with_output
from ._qwen_audio import AUDIO, AUDIO_TOWER
from .qwen3_moe import qwen3_moe
from .qwen3_vl import MROPE, qwen3_vl

qwen3_omni_moe_thinker = with_output(qwen3_vl, audio_output, "audio_config", "output_dim").derive(
    "qwen3_omni_moe_thinker",
    "Qwen3-Omni Thinker",
    text=qwen3_moe.derive("qwen3_omni_moe_text", "Qwen3-Omni", fields=MROPE, window=Window()),
    fields={f.audio: AUDIO},
    towers=group(qwen3_vl.towers, AUDIO_TOWER),
)

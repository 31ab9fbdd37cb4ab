"""Nemotron-4 and Minitron."""

from ..model import fields as f
from ._decoders import decoder, states_head_sizes

nemotron = decoder.derive(
    "nemotron", "Nemotron", fields={f.gated: 0, f.norm: "layer"}, write=states_head_sizes
)

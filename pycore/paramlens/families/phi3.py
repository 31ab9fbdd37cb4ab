"""Phi-3, Phi-3.5 and Phi-4."""

from ..model.blocks.attention import FUSED_ATTENTION
from ..model.windows import Window
from ._decoders import decoder

phi3 = decoder.derive("phi3", "Phi-3", attention=FUSED_ATTENTION, window=Window())

"""The language model inside the later Mistral 3 checkpoints."""

from ..model.windows import Window
from ._decoders import decoder

ministral3 = decoder.derive("ministral3", "Ministral 3", window=Window())

from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ._decoders import decoder
from .qwen2 import WINDOW

qwen3 = decoder.derive("qwen3", "Qwen3", attention=group(ATTENTION, HEAD_NORMS), window=WINDOW)

from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.windows import Window, all_but_every
from .gemma2 import gemma2

gemma3_text = gemma2.derive(
    "gemma3_text",
    "Gemma 3",
    attention=group(ATTENTION, HEAD_NORMS),
    window=Window(all_but_every(6, "sliding_window_pattern"), is_centred=True),
)

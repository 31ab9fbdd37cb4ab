from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.heads import BIASED_DECODER_HEADS
from ..model.readers import Size
from ._decoders import gpt

ctrl = gpt.derive(
    "ctrl",
    "CTRL",
    fields={f.ffn: Size("dff"), f.positions: "none"},  # Its sinusoids are a buffer.
    attention=ATTENTION,
    heads=BIASED_DECODER_HEADS,
)

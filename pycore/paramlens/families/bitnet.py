"""BitNet b1.58, which has a norm before each sublayer's last matrix."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, norm
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.layers import THIRD
from ._decoders import decoder
from .helium import heads_fill_the_width

bitnet = decoder.derive(
    "bitnet",
    "BitNet",
    attention=group(
        ATTENTION, norm("attention.inner_norm", "Before the output", of="attention", step=THIRD)
    ),
    ffn=group(
        FEED_FORWARD, norm("ffn.inner_norm", "Before the down matrix", f.ffn, of="ffn", step=THIRD)
    ),
    constraints=heads_fill_the_width,
)

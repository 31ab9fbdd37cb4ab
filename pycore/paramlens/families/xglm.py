from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.expressions import Field
from ..model.readers import Size, Unsupported
from ._decoders import gpt

xglm = gpt.derive(
    "xglm",
    "XGLM",
    fields={
        f.ffn: Size("ffn_dim"),
        f.positions: "none",  # Its sinusoids are a buffer.
        Field[int]("cross_attention"): Unsupported("add_cross_attention"),
    },
    attention=ATTENTION,
)

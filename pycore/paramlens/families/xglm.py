from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.readers import Size, unsupported
from ._decoders import gpt

xglm = gpt.derive(
    "xglm",
    "XGLM",
    fields={
        f.ffn: Size("ffn_dim"),
        f.positions: "none",  # Its sinusoids are a buffer.
        **unsupported("add_cross_attention"),
    },
    attention=ATTENTION,
)

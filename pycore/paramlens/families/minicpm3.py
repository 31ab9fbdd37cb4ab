from ..model import fields as f
from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.readers import Size
from ._deepseek import latent_decoder

minicpm3 = latent_decoder.derive(
    "minicpm3",
    "MiniCPM3",
    fields={f.value_dim: Size("v_head_dim", WIDTH_OVER_HEADS), f.heads_divide_width: 1},
)

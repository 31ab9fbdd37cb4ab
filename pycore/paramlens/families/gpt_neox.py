"""GPT-NeoX and Pythia."""

from ..model import fields as f
from ..model.family import Published
from ..model.readers import Flag, Size
from ._decoders import gpt

gpt_neox = gpt.derive(
    "gpt_neox",
    "GPT-NeoX",
    fields={
        f.ffn: Size("intermediate_size"),
        f.qkv_bias: Flag("attention_bias"),
        f.output_bias: Flag("attention_bias"),
        f.positions: "rotary",
        f.allows_uneven_heads: 1,
    },
    published=Published(stores_masks=True),
)

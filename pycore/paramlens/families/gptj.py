from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.decoder import PARALLEL_NORM
from ..model.blocks.heads import BIASED_DECODER_HEADS
from ..model.family import Published
from ._decoders import gpt

gptj = gpt.derive(
    "gptj",
    "GPT-J",
    fields={f.qkv_bias: 0, f.output_bias: 0, f.positions: "rotary"},
    attention=ATTENTION,
    norms=PARALLEL_NORM,
    heads=BIASED_DECODER_HEADS,
    published=Published(stores_masks=True),
)

"""The first GPT, whose norms come after each step."""

from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.compose import group, layers
from ..model.blocks.decoder import NORMS_AFTER, position_table, token_table
from ..model.blocks.feed_forward import FEED_FORWARD, FOUR_TIMES_WIDTH
from ..model.family import Published
from ._decoders import gpt

openai_gpt = gpt.derive(
    "openai-gpt",
    "GPT-1",
    fields={
        f.ffn: FOUR_TIMES_WIDTH,
        f.cache_remark: "For GPT-1, transformers keeps no cache, and reads the whole text again.",
    },
    body=group(token_table(), position_table(), layers(FUSED_ATTENTION, FEED_FORWARD, NORMS_AFTER)),
    published=Published(stores_masks=True),
)

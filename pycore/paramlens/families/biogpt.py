from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, layers
from ..model.blocks.decoder import FINAL_NORM, NORMS, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.readers import Size
from ._decoders import gpt
from ._two_stacks import OFFSET_POSITIONS

biogpt = gpt.derive(
    "biogpt",
    "BioGPT",
    fields={f.ffn: Size("intermediate_size")},
    body=group(token_table(), OFFSET_POSITIONS, layers(ATTENTION, FEED_FORWARD, NORMS), FINAL_NORM),
)

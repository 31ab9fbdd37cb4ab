from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.decoder import FINAL_NORM, token_table
from ..model.blocks.towers import ENCODER_LAYERS
from ..model.readers import Size
from ._decoders import gpt
from ._two_stacks import OFFSET_POSITIONS

biogpt = gpt.derive(
    "biogpt",
    "BioGPT",
    fields={f.ffn: Size("intermediate_size")},
    body=group(token_table(), OFFSET_POSITIONS, ENCODER_LAYERS, FINAL_NORM),
)

from ..model.blocks.decoder import position_table
from ._encoders import embedding_norm
from ._two_stacks import stack_heads, two_stacks

blenderbot_small = two_stacks.derive(
    "blenderbot-small", "BlenderBot Small", heads=stack_heads(position_table(), embedding_norm())
)

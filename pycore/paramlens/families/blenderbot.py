from ..model.blocks.decoder import FINAL_NORM, position_table
from ._two_stacks import stack_heads, two_stacks

blenderbot = two_stacks.derive(
    "blenderbot", "BlenderBot", heads=stack_heads(position_table(), FINAL_NORM, norm_first=True)
)

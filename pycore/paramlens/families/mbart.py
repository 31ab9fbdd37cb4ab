from ..model.blocks.decoder import FINAL_NORM
from ._encoders import embedding_norm
from ._two_stacks import OFFSET_POSITIONS, stack_heads, two_stacks

mbart = two_stacks.derive(
    "mbart",
    "mBART",
    heads=stack_heads(OFFSET_POSITIONS, embedding_norm(), FINAL_NORM, norm_first=True),
    adapt=None,
)

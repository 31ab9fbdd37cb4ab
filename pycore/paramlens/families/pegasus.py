from ..model import fields as f
from ..model.blocks.decoder import FINAL_NORM
from ._encoders import sinusoids
from ._two_stacks import stack_heads, two_stacks

pegasus = two_stacks.derive(
    "pegasus",
    "Pegasus",
    without=[f.positions],
    heads=stack_heads(sinusoids(), FINAL_NORM, norm_first=True),
)

"""M2M-100 and NLLB. Their sinusoids are a buffer."""

from ..model import fields as f
from ..model.blocks.decoder import FINAL_NORM, position_table
from ._two_stacks import stack_heads, two_stacks

m2m_100 = two_stacks.derive(
    "m2m_100",
    "M2M-100",
    fields={f.positions: "none"},
    heads=stack_heads(position_table(), FINAL_NORM, norm_first=True),
)

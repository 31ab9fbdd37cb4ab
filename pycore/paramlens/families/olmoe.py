from ..model import fields as f
from ..model.blocks.attention import ATTENTION, WIDTH_OVER_HEADS, key_norm, query_norm
from ..model.blocks.compose import group
from ..model.draft import Constraint, Constraints, Draft
from ._decoders import mixture


def _constraints(draft: Draft) -> Constraints:
    if draft.values[f.head_dim] != (size := draft.values[WIDTH_OVER_HEADS]):
        yield Constraint(f.head_dim, "its norms are sized for width ÷ heads", size)


olmoe = mixture.derive(
    "olmoe",
    "OLMoE",
    fields={f.heads_divide_width: 1},
    # transformers sizes these norms by the width, whatever the head size is.
    attention=group(ATTENTION, query_norm(f.width), key_norm(WIDTH_OVER_HEADS * f.kv_heads)),
    constraints=_constraints,
)

from ..model import fields as f
from ..model.blocks.compose import group, norm_after
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.draft import Constraint, Constraints, Draft
from ._deepseek import FIRST_DENSE, ROUTED_AND_SHARED, query_rank
from .deepseek_v3 import deepseek_v3


def _constraints(draft: Draft) -> Constraints:
    if not draft.values[f.q_rank]:
        yield Constraint(f.q_rank, "its queries always have a latent", draft.before[f.q_rank])


axk1 = deepseek_v3.derive(
    "axk1",
    "A.X K1",
    fields={
        **listed_ffn_kinds(FIRST_DENSE._replace(default=1), older="moe_layer_freq"),
        f.q_rank: query_rank(optional=False),
    },
    experts=group(
        ROUTED_AND_SHARED, norm_after("experts", "experts_output_norm", "After the experts")
    ),
    constraints=_constraints,
)

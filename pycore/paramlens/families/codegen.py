from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION
from ..model.draft import Constraint, Constraints, Draft, round_up
from .gptj import gptj


def _constraints(draft: Draft) -> Constraints:
    if (heads := draft.values[f.heads]) % 4:
        yield Constraint(f.heads, "it splits its heads into 4 groups", round_up(heads, 4))


codegen = gptj.derive(
    "codegen",
    "CodeGen",
    fields={f.heads_multiple: 4},
    attention=FUSED_ATTENTION,
    constraints=_constraints,
    published=gptj.published,
)

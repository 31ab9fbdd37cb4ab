from collections.abc import Iterator

from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION
from ..model.draft import Constraint, Draft, round_up
from .gptj import gptj


def _constraints(draft: Draft) -> Iterator[Constraint]:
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

"""The Differential Transformer: heads come in pairs, and one's map is taken from the other's."""

from ..model import fields as f
from ..model.blocks.attention import PROJECTIONS, QUERY_SIZE, attends
from ..model.blocks.compose import group, weights
from ..model.draft import Constraint, Constraints, Draft
from ._decoders import decoder


def _constraints(draft: Draft) -> Constraints:
    if draft.values[f.kv_heads] % 2:
        yield Constraint(f.kv_heads, "its heads come in pairs")


diffllama = decoder.derive(
    "diffllama",
    "DiffLlama",
    fields={f.kv_heads_multiple: 2},
    attention=group(
        PROJECTIONS,
        weights("attention.lambda", "Lambda vectors", "attention", 4, f.head_dim),
        # transformers attends twice, once for each half of a pair's values.
        attends("full", macs=4 * QUERY_SIZE),
    ),
    constraints=_constraints,
)

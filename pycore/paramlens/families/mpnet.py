from ..model import fields as f
from ..model.blocks.compose import as_input, group, layers
from ..model.draft import Constraint, Constraints, Draft
from ._encoders import LAYER, embeddings, encoder, token_types
from .t5 import BUCKETS, DISTANCES


def _constraints(draft: Draft) -> Constraints:
    for size, least in ((f.vocab, 2), (f.context, 3)):
        if draft.values[size] < least:
            yield Constraint(size, "its padding token is 1, and positions start after it", least)


mpnet = encoder.derive(
    "mpnet",
    "MPNet",
    fields={token_types: 0, **BUCKETS},
    body=group(embeddings(), as_input(DISTANCES), layers(LAYER)),
    constraints=_constraints,
)

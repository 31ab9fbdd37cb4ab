from ..model import fields as f
from ..model.draft import Constraint, Constraints, Draft
from .bert import bert


def _constraints(draft: Draft) -> Constraints:
    padding = draft.get("pad_token_id")
    if isinstance(padding, int) and draft.values[f.context] < padding + 2:
        yield Constraint(f.context, "its positions start after the padding token's", padding + 2)


roberta = bert.derive(
    "roberta", "RoBERTa", fields={f.needs_padding_token: 1}, constraints=_constraints
)

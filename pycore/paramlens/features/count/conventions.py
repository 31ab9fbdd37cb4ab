"""The other counts that people publish for one model, each named by who uses it."""

from typing import NamedTuple

from ...model import fields as f
from ...model.layers import Role
from ...model.model import Model


class Convention(NamedTuple):
    key: str
    term: str
    used_by: str
    rule: str
    value: int
    leaves_out: tuple[Role, ...] = ()
    """The roles that it drops, if it drops whole tensors."""


def conventions(model: Model) -> list[Convention]:
    inventory = model.inventory
    total, roles = inventory.total, inventory.roles
    tokens, positions = roles["token_embedding"], roles["position_embedding"]
    embeddings: tuple[Role, ...] = ("token_embedding", "position_embedding")
    found = [
        Convention(
            "non_embedding",
            "Non-embedding",
            "Pythia, Gemma, Kaplan et al.",
            "less the embeddings and the output head",
            total - tokens - positions - roles["head"],
            (*embeddings, "head"),
        ),
        Convention(
            "non_embedding_nanogpt",
            "Non-embedding",
            "nanoGPT",
            "less only a position table, if there is one",
            total - positions,
            ("position_embedding",),
        ),
    ]
    # transformers excludes by module type, so it also drops a tower's embeddings, and keeps a tied
    # table if the head is registered first. We cannot match it in those cases, and omit the row.
    kept_as_head = inventory.head_reuses and model.values[f.head_comes_first]
    if not (roles["tower"] or kept_as_head or model.values[f.has_bare_table]):
        rule = "less the embeddings; an untied head stays in"
        value = total - tokens - positions
        found.append(
            Convention(
                "exclude_embeddings", "Non-embedding", "transformers", rule, value, embeddings
            )
        )
    if inventory.routing:
        only_looked_up = tokens - (inventory.head_reuses.total if inventory.head_reuses else 0)
        found += [
            Convention(
                "active",
                "Active per token",
                "Mixtral, and the figure here",
                "less the experts that a token does not use",
                inventory.active,
            ),
            Convention(
                "active_head_only",
                "Active per token",
                "gpt-oss",
                "less the token table too, unless it is the head",
                inventory.active - only_looked_up,
            ),
        ]
    return found


def worth_showing(model: Model) -> list[Convention]:
    """Those that say something of this model. Without a token table, none is "non-embedding"."""
    inventory = model.inventory
    has_table = inventory.roles["token_embedding"] and not model.is_adapter
    return [
        c
        for c in conventions(model)
        if not c.leaves_out or (has_table and c.value != inventory.total)
    ]

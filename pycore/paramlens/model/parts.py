"""Roles, grouped into the parts that figures show."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .inventory import Inventory, Tensor
from .layers import Role

GROUPS: dict[str, tuple[str, tuple[Role, ...]]] = {
    "embeddings": ("Embeddings", ("token_embedding", "position_embedding")),
    "attention": ("Attention", ("attention",)),
    "state_space": ("State space", ("state_space",)),
    "ffn": ("Feed-forward", ("ffn", "experts", "router")),
    "head": ("Output head", ("head",)),
    "towers": ("Towers", ("tower",)),
    "rest": ("Norms", ("norm", "other")),
    "unclassified": ("Unclassified", ()),
}
TABLES = ("embeddings", "head")
"""The parts that grow with the vocabulary."""
PART_OF: dict[str, str] = {role: key for key, (_, roles) in GROUPS.items() for role in roles}


class Part(NamedTuple):
    key: str
    label: str
    total: int
    tensors: list[Tensor]
    reuses: Tensor | None
    """For a tied head, the table that it shares."""


@lru_cache(maxsize=1)  # The headline, the bar and the table all ask, on every step of a drag.
def parts(inventory: Inventory) -> Sequence[Part]:
    """The parts that this model has, in the order that data meets them. A tied head is one."""
    grouped: dict[str, list[Tensor]] = {key: [] for key in GROUPS}
    for tensor in inventory.tensors:
        key = "unclassified" if tensor.unclassified else PART_OF[tensor.role]
        grouped[key].append(tensor)
    found = []
    has_other = inventory.roles["other"] > inventory.unclassified
    for key, tensors in grouped.items():
        label, roles = GROUPS[key]
        reuses = inventory.head_reuses if key == "head" else None
        if tensors or reuses:
            name = f"{label} and other" if "other" in roles and has_other else label
            found.append(Part(key, name, total_of(inventory, key), tensors, reuses))
    return tuple(found)


def total_of(inventory: Inventory, *keys: str) -> int:
    total = inventory.unclassified * (("unclassified" in keys) - ("rest" in keys))
    for key in keys:
        for role in GROUPS[key][1]:
            total += inventory.roles[role]
    return total

"""Pair a checkpoint's tensors with a config's, whose names differ, and see what is left over."""

import re
from collections.abc import Callable
from math import prod

from ...model.inventory import ROLES, Inventory
from ...model.layers import Role
from .labels import label
from .rows import Row

SPARE = re.compile(
    r"pooler\.|seq_relationship|sop_classifier|EncDecAttention\.relative_attention_bias"
    r"|cross_attn_rel_b|\.decoder\.(weight|bias)$|(en|de)coder\.embed_tokens"
)
"""Where two tensors have one shape and the model has room for one, this is the one left over."""


class Item:
    """Tensors of one name, of which `left` have no partner yet."""

    def __init__(
        self, name: str, shape: tuple[int, ...], copies: int, role: Role | None, layers: str = ""
    ) -> None:
        self.name, self.shape, self.role, self.layers = name, shape, role, layers
        self.kind = label(name, role or "other", shape)
        if role == "experts" and len(shape) == 3:
            # Stacked in one place, and a tensor for each expert in another.
            self.shape, copies = shape[1:], copies * shape[0]
        self.sizes = tuple(sorted(n for n in self.shape if n != 1))
        """Formats disagree on the order of dimensions, and on those of size one."""
        self.copies = self.left = copies
        self.partner: Item | None = None
        self.is_packed = False

    @property
    def unmatched(self) -> int:
        return self.left * prod(self.shape)


_LIKENESSES: tuple[Callable[[Item], object], ...] = (
    lambda item: (item.role, item.kind, item.sizes, item.left),
    lambda item: (item.role, item.kind, item.sizes),
    lambda item: (item.role, item.sizes, item.left),
    lambda item: (item.role, item.sizes),
    lambda item: (item.role, prod(item.sizes), item.left),
)


def leftovers(rows: list[Row], inventory: Inventory) -> tuple[list[Item], list[Item]]:
    """What only the files have, and what only the config's model has."""
    stored = [Item(r.name, r.shape, r.copies, r.role, r.layers) for r in rows]
    for item, row in zip(stored, rows, strict=True):
        item.is_packed = row.doubt == "packing"
    stored.sort(key=lambda item: bool(SPARE.search(item.name)))
    wanted = [Item(t.name, t.shape, t.count, t.role) for t in inventory.tensors]
    for likeness in _LIKENESSES:
        _settle_roles(stored, wanted)
        _pair(stored, wanted, likeness)
    _settle_roles(stored, wanted)
    _pair_fused(stored, wanted)
    # A name can mislead, and a tied table may be stored under the head's name alone.
    _pair(stored, wanted, lambda item: (item.sizes, item.left))
    if _unmatched(stored) == _unmatched(wanted):
        return [], []
    return [item for item in stored if item.left], [item for item in wanted if item.left]


def _unmatched(items: list[Item]) -> int:
    return sum(item.unmatched for item in items)


def _settle_roles(stored: list[Item], wanted: list[Item]) -> None:
    """A role whose sums agree is the same tensors, however they were fused or split."""
    for role in ROLES:
        ours, theirs = ([item for item in side if item.role == role] for side in (stored, wanted))
        if _unmatched(ours) == _unmatched(theirs):
            for item in ours + theirs:
                item.left = 0


def _pair(stored: list[Item], wanted: list[Item], likeness: Callable[[Item], object]) -> None:
    waiting: dict[object, list[Item]] = {}
    for item in wanted:
        waiting.setdefault(likeness(item), []).append(item)
    # First one to one, so that a layer too many shows in every row, and not all in the last.
    for one_to_one in (True, False):
        for item in stored:
            for other in waiting.get(likeness(item), ()):
                if (
                    item.left
                    and other.left
                    and not (one_to_one and (item.partner or other.partner))
                ):
                    paired = min(item.left, other.left)
                    item.left, other.left = item.left - paired, other.left - paired
                    item.partner, other.partner = other, item


def _pair_fused(stored: list[Item], wanted: list[Item]) -> None:
    """One tensor on one side that is two or three neighbours on the other: query, key and value."""
    for wholes, pieces in ((stored, wanted), (wanted, stored)):
        for whole in [item for item in wholes if item.left and item.role]:
            alike = [
                item
                for item in pieces
                if item.left and item.role == whole.role and len(item.sizes) == len(whole.sizes)
            ][:12]
            runs = (alike[at : at + n] for n in (3, 2) for at in range(len(alike) - n + 1))
            for run in runs:
                if sum(prod(item.sizes) for item in run) == prod(whole.sizes):
                    paired = min(item.left for item in (whole, *run))
                    for item in (whole, *run):
                        item.left -= paired
                    break

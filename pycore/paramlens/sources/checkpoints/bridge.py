"""The bridge from stored values to parameters, line by line.

A checkpoint's tensors are paired with the config's, whose names differ; the rest is explained.
"""

import re
from collections.abc import Callable
from math import prod
from typing import NamedTuple

from ...model.inventory import ROLES, Inventory
from ...model.layers import Role
from .names import label
from .rows import Row, doubtful_heads

_SPARE = re.compile(
    r"pooler\.|seq_relationship|sop_classifier|EncDecAttention\.relative_attention_bias"
    r"|cross_attn_rel_b|\.decoder\.(weight|bias)$|(en|de)coder\.embed_tokens"
)
"""Where two tensors have one shape and the model has room for one, this is the one left over."""
STEPS = {
    "buffers": ("Masks and other buffers", "Stored with the weights, but not learned."),
    "scales": ("Quantisation scales", "They say how to read the weights, and are not weights."),
    "packing": ("Packing", "Each of these stored values holds several parameters."),
    "prediction_layers": (
        "Prediction layers",
        "They guess tokens further ahead, and the model runs without them.",
    ),
    "tied_copy": ("A second copy of a tied table", "The model has one, and uses it twice."),
    "unused_heads": ("Unused heads", "Learned for another task; the config’s class has none."),
    "unused": ("Unused tensors", "Learned, but the config’s class never loads them."),
    "unexpected": ("Not in the config", "The files hold these, and the config has no such thing."),
    "missing_files": ("In the missing files", "The config has these; the files we read do not."),
    "absent": ("Not in the files", "The config has these, and the files do not."),
}
DISAGREEMENTS = ("unexpected", "absent")
_IN_A_HEAD = re.compile(r"(^|\.)(cls|lm_head|predictions|vocab_\w+)\.")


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


_MATCH_KEYS: tuple[Callable[[Item], object], ...] = (
    lambda item: (item.role, item.kind, item.sizes, item.left),
    lambda item: (item.role, item.kind, item.sizes),
    lambda item: (item.role, item.sizes, item.left),
    lambda item: (item.role, item.sizes),
    lambda item: (item.role, prod(item.sizes), item.left),
)


def _unpaired(rows: list[Row], inventory: Inventory) -> tuple[list[Item], list[Item]]:
    """What only the files have, and what only the config's model has."""
    stored = [Item(r.name, r.shape, r.copies, r.role, r.layers) for r in rows]
    for item, row in zip(stored, rows, strict=True):
        item.is_packed = row.doubt == "packing"
    stored.sort(key=lambda item: bool(_SPARE.search(item.name)))
    wanted = [Item(t.name, t.shape, t.count, t.role) for t in inventory.tensors]
    for match_key in _MATCH_KEYS:
        _settle_roles(stored, wanted)
        _pair(stored, wanted, match_key)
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


def _pair(stored: list[Item], wanted: list[Item], match_key: Callable[[Item], object]) -> None:
    waiting: dict[object, list[Item]] = {}
    for item in wanted:
        waiting.setdefault(match_key(item), []).append(item)
    # First one to one, so that a layer too many shows in every row, and not all in the last.
    for one_to_one in (True, False):
        for item in stored:
            for other in waiting.get(match_key(item), ()):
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


class Cited(NamedTuple):
    name: str
    shape: tuple[int, ...]
    copies: int
    remark: str = ""


class Step(NamedTuple):
    key: str
    label: str
    reason: str
    change: int
    tensors: list[Cited]


def bridge(rows: list[Row], inventory: Inventory | None, partial: bool) -> list[Step]:
    """The stored values, plus every change, are the total. `inventory` is the config's, if any."""
    found: dict[str, list[tuple[int, Cited]]] = {key: [] for key in STEPS}
    for row in rows:
        cited = Cited(row.name, row.shape, row.copies)
        if not row.is_learned:
            remark = "unexplained" if row.doubt == "packing" else ""
            found[f"{row.use}s"].append((-row.stored, cited._replace(remark=remark)))
        elif row.total != row.stored:
            remark = f"from {row.stored:,} values of {row.dtype}"
            inferred = ", inferred" if row.doubt == "bits" else ""
            found["packing"].append(
                (row.total - row.stored, cited._replace(remark=remark + inferred))
            )
        if inventory and row.use == "prediction":
            found["prediction_layers"].append((-row.total, cited))
    if inventory:
        extra, absent, hidden = _leftovers(rows, inventory)
        found["missing_files" if partial else "packing"] += hidden
        for item in extra:
            found[_why_extra(item, absent, inventory)].append((-item.unmatched, _cite(item, item)))
        for item in absent:
            cited = _cite(item, item.partner if item.partner else item)
            found["missing_files" if partial else "absent"].append((item.unmatched, cited))
    else:
        for row in doubtful_heads(rows):
            cited = Cited(row.name, row.shape, row.copies, "unless the head is untied")
            found["tied_copy"].append((-row.total, cited))
    return [
        Step(key, *STEPS[key], sum(change for change, _ in lines), _largest_first(lines))
        for key, lines in found.items()
        if lines
    ]


def _leftovers(
    rows: list[Row], inventory: Inventory
) -> tuple[list[Item], list[Item], list[tuple[int, Cited]]]:
    """What only the files have, what only the config has, and what unknown packing hides.

    A packed matrix has no shape to compare, so it stands for what the config has left in its role.
    """
    weights = [row for row in rows if row.use == "weight"]
    doubted = (row for row in rows if row.doubt == "packing")
    roles = {r.role for r in doubted if r.use == "weight" or (r.use == "scale" and r.role)}
    roles = {role for role in roles if role is None or inventory.roles[role]}
    if roles:
        packed = [row for row in weights if row.doubt == "packing" and row.role in roles]
        extra, absent = _unpaired([row for row in weights if row not in packed], inventory)
        inside = [item for item in absent if None in roles or item.role in roles]
        lines = [(i.unmatched, Cited(i.name, i.shape, i.left, "by the config")) for i in inside]
        lines += [(-r.total, Cited(r.name, r.shape, r.copies, "as stored")) for r in packed]
        if sum(change for change, _ in lines) > 0:
            return extra, [item for item in absent if item not in inside], lines
    return *_unpaired(weights, inventory), []


def _largest_first(lines: list[tuple[int, Cited]]) -> list[Cited]:
    return [cited for _, cited in sorted(lines, key=lambda line: -abs(line[0]))]


def _why_extra(item: Item, absent: list[Item], inventory: Inventory) -> str:
    # A model with no head at all has no use for an output table, tied or not.
    table = inventory.head_reuses
    if item.role == "token_embedding":
        table = next((t for t in inventory.tensors if t.role == "token_embedding"), None)
    if table and item.role in ("token_embedding", "head") and table.shape == item.shape:
        return "tied_copy"
    is_packed_head = item.is_packed and item.role == "head"
    if (is_packed_head or item.name.endswith("decoder.bias")) and inventory.head_reuses:
        return "tied_copy"
    if item.role == "head" or _IN_A_HEAD.search(item.name):
        disputed = any(other.role in ("head", "token_embedding") for other in absent)
        return "unexpected" if disputed and not _SPARE.search(item.name) else "unused_heads"
    if _SPARE.search(item.name) and item.role == "position_embedding":
        return "unused"
    return "unused" if item.role == "tower" and not inventory.roles["tower"] else "unexpected"


def _cite(item: Item, named: Item) -> Cited:
    """By the name in the files, wherever they have tensors of this kind."""
    name, remark = named.name, ""
    if item.partner:
        wanted = item.partner if named is item else item
        name = re.sub(r"(?<=\.)\d+(?=\.)", "*", name)
        where = f" (numbered {named.layers})" if named.layers else ""
        remark = f"the files have {named.copies:,}{where} and the config {wanted.copies:,}"
    return Cited(name, item.shape, item.left, remark)

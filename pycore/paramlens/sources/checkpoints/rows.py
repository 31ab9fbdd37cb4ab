"""Tensors, folded: those that differ only in a layer's or an expert's number become one row."""

from math import prod
from typing import Literal, NamedTuple

from ...model.layers import Role
from .names import may_be_fixed, may_be_learned

Use = Literal["weight", "prediction", "buffer", "scale"]
"""What stored values are. A prediction layer's are learned, but a model runs without them."""
MOST_ROWS = 1_000


class Row(NamedTuple):
    name: str
    stored_shape: tuple[int, ...]
    shape: tuple[int, ...]
    """Once unpacked."""
    copies: int
    dtype: str
    size: int | None
    """The bytes of all the copies; None for a type that we do not know."""
    use: Use
    role: Role | None
    """None if it is unclassified."""
    doubt: Literal["", "role", "bits", "packing"]
    """The role or the bit width is inferred, or the packing is one that we cannot undo.

    A scale with that last doubt is a tensor that we cannot explain, and so do not count.
    """
    layers: str
    """What the name's first `*` stands for: "0–2, 4–11"."""

    @property
    def stored(self) -> int:
        return self.copies * prod(self.stored_shape)

    @property
    def total(self) -> int:
        return self.copies * prod(self.shape)

    @property
    def is_learned(self) -> bool:
        return self.use in ("weight", "prediction")


def bytes_in(rows: list[Row]) -> int | None:
    sizes = [row.size for row in rows if row.size is not None]
    return sum(sizes) if len(sizes) == len(rows) else None


def doubtful_buffers(rows: list[Row]) -> list[Row]:
    """Those whose names could be a buffer's or a parameter's, whichever we took them for."""
    return [
        row
        for row in rows
        if (row.use == "buffer" and may_be_learned(row.name, row.shape))
        or (row.is_learned and may_be_fixed(row.name))
    ]


def doubtful_heads(rows: list[Row]) -> list[Row]:
    """Heads that may be copies of a tied table, and could lift a lower bound above the truth."""
    packed = [row for row in rows if row.doubt == "packing"]
    tables = {row.shape for row in rows if row.role == "token_embedding" and row.use == "weight"}
    heads = [
        row
        for row in rows
        if row.role == "head" and row.use == "weight" and (row.shape in tables or row in packed)
    ]
    # A byte may hold a single weight, but a wider integer holds at least one more than we count.
    wide = (r for r in packed if r.is_learned and r.role != "head" and r.dtype not in ("I8", "U8"))
    is_safe = sum(row.total for row in heads) <= sum(row.total for row in wide)
    return heads if packed and tables and not is_safe else []


def capped(rows: list[Row]) -> list[Row]:
    """At most about MOST_ROWS, with the same sums: the smallest rows of a kind become one."""
    if len(rows) <= MOST_ROWS:
        return rows
    largest = set(sorted(range(len(rows)), key=lambda n: -rows[n].total)[: MOST_ROWS // 2])
    kinds: dict[object, list[Row]] = {}
    for n, row in enumerate(rows):
        kinds.setdefault(n if n in largest else (row.use, row.role, row.doubt), []).append(row)
    return [alike[0] if len(alike) == 1 else _merged(alike) for alike in kinds.values()]


def _merged(rows: list[Row]) -> Row:
    return rows[0]._replace(
        name=f"({sum(row.copies for row in rows):,} other tensors)",
        stored_shape=(sum(row.stored for row in rows),),
        shape=(sum(row.total for row in rows),),
        copies=1,
        dtype=rows[0].dtype if len({row.dtype for row in rows}) == 1 else "mixed",
        size=bytes_in(rows),
        layers="",
    )

"""An attention block's heads: where they cut its matrices, and what they share."""

import operator
from typing import NamedTuple

from ...model import fields as f
from ...numerals import exact
from ...render.markup import Markup, el
from .shapes import Shape, shapes_of
from .structure import Block

MOST_DRAWN = 256


class Heads(NamedTuple):
    queries: int
    groups: int
    """The sets of keys and values."""
    has_latent: bool

    def __str__(self) -> str:
        queries, groups = exact(self.queries), exact(self.groups)
        if self.queries == 1:
            return "One head has the whole of each matrix."
        strips = f"Each strip is one of {queries} heads."
        if self.has_latent:
            return f"{strips} All make their keys and values from one small latent."
        if self.groups == self.queries:
            return f"{strips} Each has its own query, key and value."
        times = exact(self.queries // self.groups)
        who = "All" if self.groups == 1 else f"In each of {groups} groups, {times} queries"
        return f"{strips} {who} share one key and one value, so those are {times} times narrower."


def heads_in(shape: Shape) -> int:
    """0 unless one of its sides is declared as heads × a size."""
    tensor = shape.piece.tensor
    if not tensor.origin or shape.piece.site.kind != "matrix":
        return 0
    spec, values = tensor.origin
    sizes = [size for name, size in spec.fused if name == shape.name] or spec.sizes
    counts = (size.args[0] for size in sizes if size.args and size.op is operator.mul)
    return next((values[count] for count in counts if count in (f.heads, f.kv_heads)), 0)


def heads_of(block: Block) -> Heads | None:
    if block.key not in ("attention", "cross"):
        return None
    counts = {s.name: heads_in(s) for s in shapes_of(block, None, whole_experts=False)}
    has_latent = any(piece.site.term.endswith("kv_latent") for piece in block.pieces)
    queries, groups = counts.get("Query"), 1 if has_latent else counts.get("Key")
    if not (queries and groups) or queries % groups or not (has_latent or "Value" in counts):
        return None
    return Heads(queries, groups, has_latent)


def sharing_html(heads: Heads) -> Markup | None:
    """Each group's queries, standing on the key and value that they read."""
    if heads.queries > MOST_DRAWN:
        return None
    each = heads.queries // heads.groups
    shared = el("b", "One latent" if heads.has_latent else "K V")
    group = el("span", el("span", [el("i", "Q")] * each), shared)
    return el("div.picture-heads", [group] * heads.groups, data_part="attention", aria_hidden=True)

"""What blocks declare: tensors with named dimensions, where they stand, and what is cached."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from .expressions import Constant, Expr, Field, Values

Role = Literal[
    "token_embedding",
    "position_embedding",
    "attention",
    "state_space",
    "ffn",
    "experts",
    "router",
    "norm",
    "head",
    "tower",
    "other",
]
Section = Literal[
    "vision",
    "audio",
    "tower",
    "embeddings",
    "encoder",
    "decoder",
    "layers",
    "head",
    "speech",
    "unclassified",
]
Sublayer = Literal[
    "leading",  # A norm that belongs to whichever sublayer comes first.
    "ngrams",
    "borrowed",  # What a layer adds to a block that it shares with others.
    "first",
    "mixer",
    "attention",
    "cross",
    "convolution",
    "ffn",
    "experts",
    "shared",
    "second",
    "input",
    "rest",
]
"""The parts of a layer, in the order that data meets them."""
TensorKind = Literal["matrix", "bias", "norm_scale", "norm_bias", "other"]
"""A token is multiplied by a matrix, so only those cost FLOPs."""

BEFORE, ROUTE, FIRST, SECOND, THIRD, LAST, AFTER = range(-2, 5)
"""A tensor's step within its sublayer."""
ONE = Constant(1)


class Site(NamedTuple):
    """Where a tensor stands in the flow of data, and what it does there."""

    kind: TensorKind = "other"
    term: str = ""
    """Its entry in the glossary."""
    sublayer: Sublayer = "rest"
    step: int = FIRST
    section: Section = "layers"
    stack: str = ""
    """The name of the stack of layers that it is in, if any."""
    is_input: bool = False
    """Outside a stack: whether it comes before its section's layers rather than after them."""


class Repeat(NamedTuple):
    """How many of a thing there are, in which layers, and how often a token meets each."""

    copies: Expr[int] = ONE
    depth: Expr[int] | None = None
    """The layers in its stack."""
    where: Expr[int] | None = None
    """The set of layers that have it; None for all."""
    passes: tuple[Expr[int], Expr[int]] = (ONE, ONE)
    """As a fraction."""
    remark: str = ""
    """Why that is not one."""
    scope: Field[Values] | None = None
    """The tower whose values size it."""


class TensorSpec(NamedTuple):
    name: str
    label: str
    role: Role
    sizes: tuple[Expr[int], ...]
    site: Site
    repeat: Repeat = Repeat()
    fused: tuple[tuple[str, Expr[int]], ...] = ()
    """For one matrix that does the work of several: the label and outputs of each."""


class Attention(NamedTuple):
    """Layers that attend alike. An entry is a token or, once compressed, several."""

    layers: int
    kind: str
    kv_values_per_entry: int
    macs_per_entry: int
    """The multiply-adds that one layer makes for each entry that it looks at."""
    window: int = 0
    """The most entries that it keeps; 0 for all."""
    top_k: int = 0
    """The most entries that an indexer picks for it; 0 for all."""
    tokens_per_entry: int = 1
    frames: int = 0
    """The entries of a sound, however long the text is."""

    def entries(self, context: int) -> int:
        return self.frames or min(context // self.tokens_per_entry, self.window or context)

    def cached(self, context: int) -> int:
        return self.layers * self.kv_values_per_entry * self.entries(context)

    def flops(self, context: int) -> int:
        entries = self.entries(context)
        return 2 * self.layers * self.macs_per_entry * min(entries, self.top_k or entries)


class State(NamedTuple):
    """What a mixer or a compressor keeps, however long the sequence grows."""

    layers: int
    kind: str
    values: int
    """In one layer."""

    def size(self, cache_bits: int) -> int:
        """In bytes. It is rewritten at every token, so it is not quantised with the cache."""
        bits = 32 if self.kind == "recurrent" else max(cache_bits, 16)
        return self.layers * self.values * bits // 8


class CacheSpec(NamedTuple):
    make: Callable[..., Attention | State]
    """Takes the number of layers, and then the values of `sizes`."""
    sizes: tuple[Expr[object], ...]
    repeat: Repeat = Repeat()

    def built(self, values: Values) -> Attention | State | None:
        times, out_of = self.repeat.passes
        count = values[self.repeat.copies]
        layers = count and count * values[times] // values[out_of]
        return self.make(layers, *(values[size] for size in self.sizes)) if layers else None


Spec = TensorSpec | CacheSpec
Block = tuple[Spec, ...]

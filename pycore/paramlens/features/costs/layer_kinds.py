"""A kind of attention layer: what it keeps, and how far it looks."""

from typing import NamedTuple

from ...model.values import Values


class Attention(NamedTuple):
    """Layers that attend alike. An entry is a token or, once compressed, several."""

    kind: str
    layers: int
    keeps: int
    """The values that one layer caches for each entry."""
    products: int
    """The multiplications that one layer makes for each entry that it looks at."""
    window: int = 0
    """The most entries that it keeps; 0 for all."""
    picks: int = 0
    """The most entries that an indexer picks for it; 0 for all."""
    tokens_per_entry: int = 1
    frames: int = 0
    """The entries of a sound, however long the text is."""

    def entries(self, context: int) -> int:
        return self.frames or min(context // self.tokens_per_entry, self.window or context)

    def cached(self, context: int) -> int:
        return self.layers * self.keeps * self.entries(context)

    def flops(self, context: int) -> int:
        entries = self.entries(context)
        return 2 * self.layers * self.products * min(entries, self.picks or entries)


def plain(v: Values, kind: str, layers: int, window: int = 0) -> Attention:
    """A key and a value for each key-value head; a score and a weighted sum for each query head."""
    both = 2 * v["head_dim"]
    return Attention(kind, layers, v["kv_heads"] * both, v["heads"] * both, window)

"""Kolibri 1.1. Its long-range layers pick their tokens, and most reuse another's keys."""

from ..model import fields as f
from ..model.blocks.attention import KEY, OUTPUT, QUERY, VALUE, key_norm, query_norm
from ..model.blocks.compose import group, only_in
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft, round_up
from ..model.expressions import Expr, Field
from ..model.patterns import all_but, depth_of, every, from_layer, layers_where, listed
from ..model.readers import Read, Size
from ._layer_kinds import (
    FULL,
    FULL_OR_INDEXED,
    INDEXED,
    SLIDING,
    layers_of_kind,
    layers_with_own_source,
    write_sources,
)
from .kolibri1 import kolibri1

_KINDS = {word: kind for word, kind in FULL_OR_INDEXED.items() if kind != FULL} | {SLIDING: SLIDING}
_USUALLY_OWN = (0, 3, 4, 5)
"""Which of the indexed layers have keys and values of their own."""
_indexed_layers = Field[int]("indexed_layers")
_layers_with_own_kv = Field[int]("layers_with_own_kv")


def _own(indexed: int, stated: int | None) -> int:
    """Only indexed layers reuse, and never the first of them."""
    own = ~indexed | (stated or 0)
    for place in range(max(_USUALLY_OWN) + 1 if stated is None else 1):
        lowest = indexed & -indexed
        own |= lowest * (place in _USUALLY_OWN)
        indexed ^= lowest
    return own


def _expert_layers(config: Config) -> Expr[int]:
    dense = config.sizes("mlp_only_layers")
    return layers_where(
        from_layer(2) if dense is None else all_but(listed(dense, depth_of(config)))
    )


def _write(draft: Draft) -> None:
    v, indexed = draft.values, draft.indices(_indexed_layers)
    draft.write_kinds("layer_types", {INDEXED: _indexed_layers}, SLIDING)
    if draft.changed(f.layers):
        write_sources(draft, _layers_with_own_kv, _indexed_layers)
        draft.update_indices("mlp_only_layers", ~f.expert_layers)
        if isinstance(pooling := draft.text.get("index_layers"), list):
            draft.put("index_layers", indexed[:1] + [n for n in indexed[1:] if n in pooling])
    if isinstance(heads := draft.get("index_num_heads"), int):
        draft.put("index_num_heads", min(heads, v[f.heads] // v[f.kv_heads]))


def _constraints(draft: Draft) -> Constraints:
    if (size := draft.values[f.head_dim]) % 16:
        yield Constraint(f.head_dim, "its indexer needs a multiple of 16", round_up(size, 16))


kolibri1_1 = kolibri1.derive(
    "kolibri1_1",
    "Kolibri 1.1",
    fields={
        f.ffn: Size("mlp_only_intermediate_size"),
        f.ffn_bias: 0,
        f.expert_layers: Read(_expert_layers),
        _indexed_layers: layers_of_kind(INDEXED, _KINDS, lambda config: every(5)),
        _layers_with_own_kv: Read(lambda c: Expr(_own, _indexed_layers, layers_with_own_source(c))),
        f.costs_withheld: "Its layers share pools of compressed keys, from which they pick their "
        "tokens, so we do not model its cache or its FLOPs.",
    },
    attention=group(
        QUERY, OUTPUT, query_norm(), only_in(_layers_with_own_kv, KEY, VALUE, key_norm())
    ),
    ffn=FEED_FORWARD,
    window=None,
    write=_write,
    constraints=_constraints,
)

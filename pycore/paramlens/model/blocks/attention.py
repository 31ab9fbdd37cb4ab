"""Multi-head, grouped-query, latent and cross-attention: their tensors, and what they cache."""

from typing import Any

from .. import fields as f
from ..expressions import Amount, Expr, choose, expr, follows
from ..layers import LAST, SECOND, THIRD, Attention, Block, CacheSpec, TensorSpec
from .compose import (
    group,
    linear,
    named,
    norm,
    norm_after,
    norm_before,
    only_in,
    runs,
    sited,
    unless,
    using,
    weights,
    when,
    within,
)

ONE_PER_HEAD = follows(f.heads, "one per head")
WIDTH_OVER_HEADS = follows(f.width // f.heads, "width ÷ heads")
QUERY_SIZE = f.heads * f.head_dim
KEY_SIZE = f.kv_heads * f.head_dim


def attends(
    kind: str | Expr[str],
    kv_values: Amount = 2 * KEY_SIZE,
    macs: Amount = 2 * QUERY_SIZE,
    *,
    window: Amount = 0,
    top_k: Amount = 0,
    tokens_per_entry: Amount = 1,
    frames: Amount = 0,
) -> Block:
    """What a layer caches for each token, and the multiply-adds that it makes with each.

    By default: a key and a value for each key-value head; a score and a sum for each query head.
    """
    sizes = (f.causal, kind, kv_values, macs, window, top_k, tokens_per_entry, frames)
    return (CacheSpec(_attention, tuple(map(expr, sizes))),)


def _attention(layers: int, causal: int, *sizes: Any) -> Attention:  # noqa: ANN401
    found = Attention(layers, *sizes)
    return found if causal else found._replace(kind="encoder", kv_values_per_entry=0)


CACHE = group(
    only_in(~f.windowed_layers, attends("full")),
    only_in(f.windowed_layers, attends(f.window_kind, window=f.window)),
)


def projection(name: str, label: str, inputs: Amount, outputs: Amount, **more: Any) -> Block:  # noqa: ANN401
    return linear(f"attention.{name}", label, "attention", inputs, outputs, **more)


QUERY = projection("query", "Query", f.width, QUERY_SIZE, bias=f.qkv_bias)
KEY = projection("key", "Key", f.width, KEY_SIZE, bias=f.qkv_bias, step=SECOND)
VALUE = projection("value", "Value", f.width, KEY_SIZE, bias=f.qkv_bias, step=THIRD)
OUTPUT = projection("output", "Output", QUERY_SIZE, f.width, bias=f.output_bias, step=LAST)
PROJECTIONS = group(QUERY, KEY, VALUE, OUTPUT)
ATTENTION = group(PROJECTIONS, CACHE)

_PARTS = (("Query", QUERY_SIZE), ("Key", KEY_SIZE), ("Value", KEY_SIZE))
_QKV = projection(
    "qkv", "Query, key and value", f.width, QUERY_SIZE + 2 * KEY_SIZE, bias=f.qkv_bias
)
FUSED_ATTENTION = group(
    tuple(s._replace(fused=_PARTS) for s in _QKV if isinstance(s, TensorSpec)), OUTPUT, CACHE
)


def output_gate(size: Amount = QUERY_SIZE, bias: Amount = False) -> Block:
    return projection("gate", "Output gate", f.width, size, bias=bias)


SINKS = weights("attention.sinks", "Attention sinks", "attention", f.heads)
"""A learned score for each head, which lets it attend to nothing."""


def query_norm(size: Amount = f.head_dim) -> Block:
    return norm("attention.query_norm", "On queries", size, of="attention")


def key_norm(size: Amount = f.head_dim) -> Block:
    return norm("attention.key_norm", "On keys", size, of="attention")


HEAD_NORMS = group(query_norm(), key_norm())
"""One norm that all heads share."""
WHOLE_QK_NORMS = group(query_norm(QUERY_SIZE), key_norm(KEY_SIZE))
"""One norm across all heads."""
PER_HEAD_NORMS = unless(
    f.norm.equals("none"),
    sited(
        weights("attention.query_norm.weight", "On queries, scale", "norm", f.heads, f.head_dim)
        + weights("attention.key_norm.weight", "On keys, scale", "norm", f.kv_heads, f.head_dim),
        kind="norm_scale",
        sublayer="attention",
    ),
)
"""A scale of its own for each head, and never a bias."""

# Latent attention expands queries, keys and values from narrow latents. A head's query and key
# are nope_dim numbers without position, and rope_dim numbers with it.
QUERY_SOURCE = choose(f.q_rank, f.q_rank, f.width)
_KV_LATENT = f.kv_rank + f.rope_dim  # All heads share the keys' rotary part.


def latent_queries(size: Amount, bias: Amount = False) -> Block:
    latent = group(
        projection("query_latent", "Query latent", f.width, f.q_rank, bias=bias),
        norm("attention.query_latent_norm", "On the query latent", f.q_rank, of="attention"),
    )
    return group(when(f.q_rank, latent), projection("query", "Query", QUERY_SOURCE, size))


LATENT_QUERIES = latent_queries(f.heads * (f.nope_dim + f.rope_dim), f.qkv_bias)
KV_LATENT = group(
    projection("kv_latent", "Key-value latent", f.width, _KV_LATENT, bias=f.qkv_bias),
    norm("attention.kv_latent_norm", "On the key-value latent", f.kv_rank, of="attention"),
)
LATENT_HEADS = group(
    projection("key_value", "Key and value", f.kv_rank, f.heads * (f.nope_dim + f.value_dim)),
    projection("output", "Output", f.heads * f.value_dim, f.width, bias=f.output_bias, step=LAST),
)
LATENT_MACS = f.heads * (f.nope_dim + f.rope_dim + f.value_dim)
LATENT_CACHE = attends("latent", _KV_LATENT, LATENT_MACS, top_k=f.top_k)
LATENT_ATTENTION = group(LATENT_QUERIES, KV_LATENT, LATENT_HEADS, LATENT_CACHE)

CROSS_NORM = norm_before("cross", "cross.norm", "Before cross-attention")
CROSS_NORM_AFTER = norm_after("cross", "cross.output_norm", "After cross-attention")


def cross(*blocks: Block) -> Block:
    """The tensors with which a decoder attends to what an encoder has read."""
    return within("cross", named("cross", *blocks, label="Cross-attention"))


def cross_from(encoder_width: Amount) -> Block:
    return cross(QUERY, using(KEY + VALUE, {f.width: encoder_width}), OUTPUT)


def without_encoder(block: Block) -> Block:
    remark = "With text alone, the cross-attention layers neither run nor cache."
    return runs(block, 0, remark=remark)


CROSS_ATTENTION = group(cross(PROJECTIONS), attends("cross"))

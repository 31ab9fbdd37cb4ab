"""Multi-head and grouped-query attention.

Reads width, heads, kv_heads, head_dim, qkv_bias and output_bias.
"""

from ..values import Follows, Values
from .compose import group, linear, norm

ONE_PER_HEAD = Follows(lambda v: v["heads"], "one per head")
WIDTH_OVER_HEADS = Follows(lambda v: v["width"] // v["heads"], "width ÷ heads")


def query_size(v: Values) -> int:
    return int(v["heads"] * v["head_dim"])


def key_size(v: Values) -> int:
    return int(v["kv_heads"] * v["head_dim"])


def _fused_size(v: Values) -> int:
    return query_size(v) + 2 * key_size(v)


QUERY = linear("attention.query", "Query", "attention", "width", query_size, "qkv_bias")
KEY = linear("attention.key", "Key", "attention", "width", key_size, "qkv_bias")
VALUE = linear("attention.value", "Value", "attention", "width", key_size, "qkv_bias")
OUTPUT = linear("attention.output", "Output", "attention", query_size, "width", "output_bias")
_QKV = linear(
    "attention.qkv", "Query, key and value", "attention", "width", _fused_size, "qkv_bias"
)

ATTENTION = group(QUERY, KEY, VALUE, OUTPUT)
FUSED_ATTENTION = group(_QKV, OUTPUT)

HEAD_NORMS = group(
    norm("attention.query_norm", "On queries", "head_dim"),
    norm("attention.key_norm", "On keys", "head_dim"),
)
"""One norm that all heads share, as in Qwen3."""
WHOLE_QK_NORMS = group(
    norm("attention.query_norm", "On queries", query_size),
    norm("attention.key_norm", "On keys", key_size),
)
"""One norm across all heads, as in OLMo 2."""

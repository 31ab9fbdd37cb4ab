"""Qwen4's blocks: an indexer of pooled keys, and several residual streams in place of norms."""

from ..model import fields as f
from ..model.blocks.attention import HEAD_NORMS, KEY_SIZE, PROJECTIONS, attends, output_gate
from ..model.blocks.compose import group, layers, linear, norm, only_in, sited, state
from ..model.blocks.decoder import position_table, token_table
from ..model.blocks.mixers import ATTENDS, GATED_DELTA_NET, KINDS
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Expr, Field
from ..model.layers import BEFORE, Block, Sublayer
from ..model.readers import Fields, Lazy, Size
from ._deepseek import index_dim, index_heads
from ._layer_kinds import layers_of_kind
from .qwen3_5_text import full_attention_interval

streams, _stream_rank = Field[int]("streams"), Field[int]("stream_rank")
_index_keys, _pooled = Field[int]("index_keys"), Field[int]("pooled_tokens")
_rotated = Field[int]("rotated_dim")
_KINDS = KINDS | dict.fromkeys(("indexed_attention", "qwen_sparse_attention"), ATTENDS)
ALL_STREAMS = streams * f.width


def _rotated_dim(config: Config) -> Expr[int]:
    key = "partial_rotary_factor"
    rope = config.section("rope_parameters")
    home = config if rope.get(key) is None else rope
    share = home.number(key, config.default(key, 1), high=1)
    return Expr(lambda size: int(size * share), f.head_dim)


FIELDS: Fields = {
    f.attention_layers: layers_of_kind(ATTENDS, _KINDS, full_attention_interval),
    streams: Size("hc_count", low=2),
    _stream_rank: Size("hc_lowrank"),
    index_heads: Size("indexer_n_heads"),
    index_dim: Size("indexer_head_dim"),
    _index_keys: Size("indexer_kv_heads"),
    f.top_k: Lazy(lambda config: config.size("indexer_budget")),
    _pooled: Lazy(lambda config: config.size("indexer_compress_ratio")),
    _rotated: Lazy(_rotated_dim),
}

_ATTENTION = group(
    PROJECTIONS,
    output_gate(bias=f.qkv_bias),
    HEAD_NORMS,
    linear("indexer.query", "Indexer: query", "attention", f.width, index_heads * index_dim),
    linear("indexer.key", "Indexer: key", "attention", f.width, _index_keys * index_dim),
    norm("indexer.query_norm", "Indexer: on queries", index_dim, of="attention"),
    norm("indexer.key_norm", "Indexer: on keys", index_dim, of="attention"),
    attends("full", 2 * KEY_SIZE, top_k=f.top_k),
    attends("indexer", index_dim, index_heads * index_dim, tokens_per_entry=_pooled),
    # The keys that are yet to be pooled, each with the sines and cosines of its position.
    state("compressor", _pooled * (index_dim + 2 * _rotated)),
)


def _connection(name: str, label: str, before: Sublayer) -> Block:
    """It reads one vector from the streams and, within a layer, writes a block's result back."""

    def matrix(part: str, inputs: Expr[int], outputs: Expr[int]) -> Block:
        words = f"{label}: {part}"
        return linear(f"{name}.{part}", words, "other", inputs, outputs, term=f"streams.{part}")

    reads = group(
        norm(f"{name}.norm", f"{label}: on the streams", ALL_STREAMS),
        matrix("down", ALL_STREAMS, _stream_rank),
        matrix("up", _stream_rank, ALL_STREAMS),
    )
    if before == "rest":
        return reads
    return sited(reads + matrix("write", ALL_STREAMS, streams), sublayer=before, step=BEFORE)


def body(second: Sublayer, *blocks: Block) -> Block:
    """`blocks` are what each layer has besides attention or a mixer; `second` says which kind."""
    layer = layers(
        _connection("mixer_streams", "First hyper-connection", "leading"),
        only_in(~f.attention_layers, GATED_DELTA_NET),
        only_in(f.attention_layers, _ATTENTION),
        _connection("ffn_streams", "Second hyper-connection", second),
        *blocks,
    )
    final = _connection("final_streams", "Final hyper-connection", "rest")
    return group(token_table(), position_table(), layer, final)


def indexer_fits(draft: Draft) -> Constraints:
    if draft.changed(f.head_dim) and draft.values[_rotated] > (size := draft.values[index_dim]):
        reason = f"its rotated part must fit in the indexer’s {size}"
        yield Constraint(f.head_dim, reason, draft.before[f.head_dim])

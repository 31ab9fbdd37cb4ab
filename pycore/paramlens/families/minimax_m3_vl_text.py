"""MiniMax-M3's language model. In some layers an indexer picks blocks of tokens to attend to."""

from ..model import fields as f
from ..model.blocks.attention import HEAD_NORMS, PROJECTIONS, attends
from ..model.blocks.compose import group, linear, norm, only_in
from ..model.blocks.feed_forward import EXPERTS, FEED_FORWARD, listed_ffn_kinds, shared_expert
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Amount, Field
from ..model.patterns import Pattern, each_layer, listed_kinds
from ..model.readers import Lazy, Read, Size
from ._decoders import mixture
from ._deepseek import index_dim, index_heads
from ._layer_kinds import FULL, FULL_OR_INDEXED, INDEXED

_OLDER, _FLAGS = "sparse_attention_config", "sparse_attention_freq"
_OLDER_HEADS = "sparse_num_index_heads"
_indexed_layers = Field[int]("indexed_layers")


def _read_index_heads(config: Config) -> Amount:
    """One for each key-value head, so they follow that setting."""
    heads = config.nested_size(_OLDER, _OLDER_HEADS, "index_n_heads")
    shared = "num_key_value_heads"
    return f.kv_heads if not config.is_null(shared) and heads == config.size(shared) else heads


def _top_k(config: Config) -> int:
    blocks = config.nested_size(_OLDER, "sparse_topk_blocks", "index_topk_blocks")
    return blocks * config.nested_size(_OLDER, "sparse_block_size", "index_block_size")


def _read_indexed_layers(config: Config) -> Amount:
    if pattern := listed_kinds(config, "layer_types", FULL_OR_INDEXED):
        return pattern.layers(INDEXED)
    flags = each_layer(config, _FLAGS, config.section(_OLDER).sizes(_FLAGS))
    return Pattern.of([bool(flag) for flag in flags]).layers(True)


def _write(draft: Draft) -> None:
    draft.write_kinds("layer_types", {INDEXED: _indexed_layers}, FULL)
    draft.put("index_n_heads", draft.values[index_heads])
    for name in (_FLAGS, _OLDER_HEADS):
        (draft.text.get(_OLDER) or {}).pop(name, None)


def _constraints(draft: Draft) -> Constraints:
    v = draft.values
    if draft.indices(_indexed_layers) and v[f.kv_heads] != v[index_heads]:
        reason = "each of its indexer's heads picks tokens for one key-value head"
        yield Constraint(f.kv_heads, reason, v[index_heads])


_INDEXER = group(
    linear("indexer.query", "Indexer: query", "attention", f.width, index_heads * index_dim),
    linear("indexer.key", "Indexer: key", "attention", f.width, index_dim),
    norm("indexer.query_norm", "Indexer: on queries", index_dim, of="attention"),
    norm("indexer.key_norm", "Indexer: on keys", index_dim, of="attention"),
    attends("indexer", index_dim, index_heads * index_dim),
)

minimax_m3_vl_text = mixture.derive(
    "minimax_m3_vl_text",
    "MiniMax-M3",
    fields={
        **listed_ffn_kinds(0, older="moe_layer_freq"),
        f.ffn: Size("dense_intermediate_size"),
        f.ffn_bias: 0,
        f.expert_ffn: Size("intermediate_size"),
        f.shared_ffn: Size("shared_intermediate_size"),
        _indexed_layers: Read(_read_indexed_layers),
        index_heads: Read(_read_index_heads),
        index_dim: Read(lambda c: c.nested_size(_OLDER, "sparse_index_dim", "index_head_dim")),
        f.top_k: Lazy(_top_k),
    },
    attention=group(
        PROJECTIONS,
        HEAD_NORMS,
        only_in(~_indexed_layers, attends("full")),
        only_in(_indexed_layers, attends("full", top_k=f.top_k), _INDEXER),
    ),
    ffn=FEED_FORWARD,
    experts=group(EXPERTS, shared_expert()),
    write=_write,
    constraints=_constraints,
)

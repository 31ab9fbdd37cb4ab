"""DeepSeek-V4: attention over compressed tokens, and several residual streams mixed together."""

from ..model import fields as f
from ..model.blocks.attention import QUERY_SIZE, SINKS, attends, latent_queries, projection
from ..model.blocks.compose import (
    group,
    layers,
    linear,
    named,
    norm,
    only_in,
    state,
    weights,
    within,
)
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import EXPERTS, shared_expert
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Amount, Expr, Field, follows
from ..model.family import EXPERTS_RULE
from ..model.layers import LAST, Block
from ..model.patterns import Pattern, each_layer
from ..model.readers import Read, Size
from ..model.windows import Window
from ._decoders import decoder
from ._deepseek import INDEXER_FIELDS, INDEXER_QUERIES, index_dim, index_heads, needs_query_latent

_SPARSE, _HEAVY = "compressed_sparse_attention", "heavily_compressed_attention"
_KIND_BY_RATIO = {0: "sliding_attention", 4: _SPARSE, 128: _HEAVY}
_output_groups, _output_rank = Field[int]("output_groups"), Field[int]("output_rank")
_sparse_layers, _heavy_layers = Field[int]("sparse_layers"), Field[int]("heavy_layers")
_sparse_rate, _heavy_rate = Field[int]("sparse_rate"), Field[int]("heavy_rate")
streams = Field[int]("streams")


def _kinds(config: Config) -> Pattern:
    name = "layer_types"
    kinds = config.texts(name, _KIND_BY_RATIO.values())
    if kinds is None and (ratios := config.sizes(name := "compress_ratios")) is not None:
        if not set(ratios) <= _KIND_BY_RATIO.keys():
            config.reject(name, "may only hold 0, 4 and 128")
        kinds = [_KIND_BY_RATIO[ratio] for ratio in ratios]
    words = each_layer(config, name, kinds)
    return Pattern.of(words) if words else Pattern((_HEAVY, _HEAVY), (_HEAVY, _SPARSE))


def _rate(kind: str, legacy: str, default: int) -> Read:
    """How many tokens a compressor of this kind makes into one."""

    def read(config: Config) -> int:
        if config.get(legacy) is not None:
            return config.size(legacy, default)
        rates = config.section("compress_rates")
        return rates.size(kind, default) if rates.data else default

    return Read(read)


def _compressor(name: str, label: str, size: Expr[int], rate: Expr[int], windows: int) -> Block:
    """Where windows overlap, each token is projected once for each that it is in."""
    projected = windows * size
    return named(
        name,
        linear(
            "key_value",
            "Key and value",
            "attention",
            f.width,
            projected,
            term="compressor.key_value",
        ),
        linear("gate", "Gate", "attention", f.width, projected, term="compressor.gate"),
        weights(
            "position_bias",
            "Position bias",
            "attention",
            rate,
            projected,
            term="compressor.position_bias",
        ),
        norm("norm", "On its output", size, of="attention"),
        # A key and a gate for each token of the unfinished entry, and of any that it overlaps.
        state("compressor", 2 * windows * rate * projected),
        label=label,
    )


def _connection(name: str, label: str, outputs: Amount, scales: int) -> Block:
    """A hyper-connection, which works out from all the streams how to mix them."""
    return group(
        linear(name, label, "other", streams * f.width, outputs, bias=True, term="streams"),
        weights(f"{name}.scale", f"{label} scale", "other", scales, term="streams.scale"),
    )


def hyper_connections(outputs: Amount, scales: int) -> Block:
    first = _connection("attention_streams", "Attention’s hyper-connection", outputs, scales)
    second = _connection("ffn_streams", "Feed-forward’s hyper-connection", outputs, scales)
    return group(within("attention", first), within("ffn", second))


_LATENT_SHAPE = (_output_groups, QUERY_SIZE // _output_groups, _output_rank)
_ATTENTION = group(
    latent_queries(QUERY_SIZE),
    projection("key_value", "Key and value", f.width, f.head_dim),
    norm("attention.key_value_norm", "On the key and value", f.head_dim, of="attention"),
    weights(
        "attention.output_latent.weight",
        "Output latent matrices",
        "attention",
        *_LATENT_SHAPE,
        kind="matrix",
        step=LAST,
    ),
    projection("output", "Output", _output_groups * _output_rank, f.width, step=LAST),
    SINKS,
    only_in(
        _sparse_layers,
        _compressor("compressor", "Compressor", f.head_dim, _sparse_rate, 2),
        INDEXER_QUERIES,
        _compressor("indexer.compressor", "Indexer’s compressor", index_dim, _sparse_rate, 2),
    ),
    only_in(
        _heavy_layers,
        _compressor("heavy_compressor", "Heavy compressor", f.head_dim, _heavy_rate, 1),
    ),
)
# Every layer has a window, and most see compressed entries too. A key is its own value.
_CACHE = group(
    attends("sliding", f.head_dim, window=f.window),
    only_in(
        _sparse_layers,
        attends("compressed", f.head_dim, top_k=f.top_k, tokens_per_entry=_sparse_rate),
    ),
    only_in(_heavy_layers, attends("compressed", f.head_dim, tokens_per_entry=_heavy_rate)),
    only_in(
        _sparse_layers,
        attends("indexer", index_dim, index_heads * index_dim, tokens_per_entry=_sparse_rate),
    ),
)
HYPER_CONNECTIONS = hyper_connections((2 + streams) * streams, 3)
"""For each stream, a weight to read it, one to write it, and one from each."""
FINAL_CONNECTION = _connection("final_streams", "Final hyper-connection", streams, 1)
_LAYER = layers(
    _ATTENTION,
    _CACHE,
    EXPERTS,
    shared_expert(bias=f.ffn_bias),
    NORMS,
    HYPER_CONNECTIONS,
)


def _constraints(draft: Draft) -> Constraints:
    yield from needs_query_latent(draft)
    if draft.values[QUERY_SIZE] % (groups := draft.values[_output_groups]):
        yield Constraint(f.head_dim, f"heads × head_dim must split into {groups} groups")


deepseek_v4 = decoder.derive(
    "deepseek_v4",
    "DeepSeek-V4",
    fields={
        f.experts: Size("n_routed_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        **INDEXER_FIELDS,
        f.head_dim: Size("head_dim"),
        _output_groups: Size("o_groups"),
        f.heads_multiple: _output_groups,
        _output_rank: Size("o_lora_rank"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.shared_ffn: follows(f.expert_ffn, "expert width"),
        streams: Size("hc_mult"),
        _sparse_layers: Read(lambda config: _kinds(config).layers(_SPARSE)),
        _heavy_layers: Read(lambda config: _kinds(config).layers(_HEAVY)),
        _sparse_rate: _rate(_SPARSE, "compress_rate_csa", 4),
        _heavy_rate: _rate(_HEAVY, "compress_rate_hca", 128),
    },
    without=[f.kv_heads, f.ffn, f.qkv_bias, f.output_bias],
    body=stack(_LAYER, FINAL_CONNECTION),
    window=Window(),
    rules=(EXPERTS_RULE,),
    constraints=_constraints,
)

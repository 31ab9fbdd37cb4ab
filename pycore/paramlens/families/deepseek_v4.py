"""DeepSeek-V4: attention over compressed tokens, and several residual streams mixed together."""

from ..model.blocks.attention import query_size
from ..model.blocks.compose import Amount, Block, group, layers, linear, named, norm, weights
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.experts import EXPERTS, shared_expert
from ..model.blocks.heads import decoder_classes
from ..model.blocks.latent_attention import latent_queries, query_rank
from ..model.blocks.layer_lists import each_layer
from ..model.blocks.sinks import SINKS
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Read, Size, with_defaults
from ..model.pattern import Pattern
from ..model.values import Follows, Values
from . import deepseek_v3
from ._deepseek import INDEXER_FIELDS, INDEXER_QUERIES, RULES

_DEPTH = 43
_SPARSE, _HEAVY = "compressed_sparse_attention", "heavily_compressed_attention"
_KIND_BY_RATIO = {0: "sliding_attention", 4: _SPARSE, 128: _HEAVY}


def _kinds(config: Config) -> Pattern:
    name = "layer_types"
    kinds = config.texts(name, _KIND_BY_RATIO.values())
    if kinds is None and (ratios := config.sizes(name := "compress_ratios")) is not None:
        if not set(ratios) <= _KIND_BY_RATIO.keys():
            config.reject(name, "may only hold 0, 4 and 128")
        kinds = [_KIND_BY_RATIO[ratio] for ratio in ratios]
    listed = each_layer(config, name, kinds, _DEPTH)
    return Pattern.of(listed) if listed else Pattern((_HEAVY, _HEAVY), (_HEAVY, _SPARSE))


def _rate(kind: str, legacy: str, default: int) -> Read:
    """How many tokens a compressor of this kind makes into one."""

    def read(config: Config) -> int:
        if config.get(legacy) is not None:
            return config.size(legacy, default)
        rates = config.section("compress_rates")
        return rates.size(kind, default) if rates.data else default

    return Read(read)


_AS_IN_V3 = ("vocab", "context", "width", "layers", "heads", "tied", "gated", "positions", "norm")
FIELDS = with_defaults(
    {key: deepseek_v3.FIELDS[key] for key in (*_AS_IN_V3, "experts", "experts_per_token")},
    context=1_048_576,
    width=4096,
    layers=_DEPTH,
    heads=64,
    experts_per_token=6,
) | {
    **INDEXER_FIELDS,
    "head_dim": Size("head_dim", 512),
    "q_rank": query_rank(1024, optional=False),
    "output_groups": Size("o_groups", 8),
    "output_rank": Size("o_lora_rank", 1024),
    "expert_ffn": Size(("intermediate_size", "moe_intermediate_size"), 2048),
    "shared_ffn": Follows(lambda v: v["expert_ffn"], "expert width"),
    "ffn_bias": Flag("mlp_bias", False),
    "streams": Size("hc_mult", 4),
    "kinds": Read(_kinds),
    "sparse_rate": _rate(_SPARSE, "compress_rate_csa", 4),
    "heavy_rate": _rate(_HEAVY, "compress_rate_hca", 128),
}


def _output_latent(v: Values) -> int:
    return int(v["output_groups"] * v["output_rank"])


_ATTENTION = group(
    latent_queries(query_size),
    linear("attention.key_value", "Key and value", "attention", "width", "head_dim"),
    norm("attention.key_value_norm", "On the key and value", "head_dim"),
    weights(
        "attention.output_latent.weight",
        "Output latent matrices",
        "attention",
        "output_groups",
        lambda v: query_size(v) // v["output_groups"],
        "output_rank",
    ),
    linear("attention.output", "Output", "attention", _output_latent, "width"),
    SINKS,
)


def _compressor(name: str, label: str, size: str, rate: str, windows: int) -> Block:
    """Where windows overlap, each token is projected once for each that it is in."""

    def projected(v: Values) -> int:
        return int(windows * v[size])

    return named(
        name,
        linear("key_value", "Key and value", "attention", "width", projected),
        linear("gate", "Gate", "attention", "width", projected),
        weights("position_bias", "Position bias", "attention", rate, projected),
        norm("norm", "On its output", size),
        label=label,
    )


def _connection(name: str, label: str, outputs: Amount, scales: int) -> Block:
    """A hyper-connection, which works out from all the streams how to mix them."""
    return group(
        linear(name, label, "other", lambda v: v["streams"] * v["width"], outputs, bias=True),
        weights(f"{name}.scale", f"{label} scale", "other", scales),
    )


def _mixing_weights(v: Values) -> int:
    """For each stream: one to read it, one to write it, and one from each stream."""
    return int((2 + v["streams"]) * v["streams"])


_BODY = stack(
    layers(_ATTENTION),
    layers(
        _compressor("compressor", "Compressor", "head_dim", "sparse_rate", 2),
        INDEXER_QUERIES,
        _compressor("indexer.compressor", "Indexer’s compressor", "index_dim", "sparse_rate", 2),
        count=lambda v: v["kinds"].among(v["layers"], _SPARSE),
    ),
    layers(
        _compressor("heavy_compressor", "Heavy compressor", "head_dim", "heavy_rate", 1),
        count=lambda v: v["kinds"].among(v["layers"], _HEAVY),
    ),
    layers(
        EXPERTS,
        shared_expert(bias="ffn_bias"),
        NORMS,
        _connection("attention_streams", "Attention’s hyper-connection", _mixing_weights, 3),
        _connection("ffn_streams", "Feed-forward’s hyper-connection", _mixing_weights, 3),
    ),
    _connection("final_streams", "Final hyper-connection", "streams", 1),
)

FAMILY = Family("deepseek_v4", "DeepSeek-V4", FIELDS, _BODY, decoder_classes("DeepseekV4"), RULES)

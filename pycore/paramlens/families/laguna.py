"""Laguna: gated attention, in layers that need not all have as many heads."""

from math import gcd

from ..model.blocks.attention import HEAD_NORMS, KEY, OUTPUT, QUERY, VALUE, query_size
from ..model.blocks.compose import group, layers, linear, named, using
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.expert_layers import dense_or_experts, listed_ffn_kinds
from ..model.blocks.experts import routed_experts, router, shared_expert
from ..model.blocks.heads import decoder_classes
from ..model.blocks.layer_lists import each_layer
from ..model.config import Config
from ..model.family import USUAL_RULES, Divides, Family
from ..model.fields import Read, Size, with_defaults
from ..model.inventory import Tensor
from ..model.pattern import Pattern
from ..model.settings import MILLION
from ..model.values import Values
from . import qwen3_moe

_DEPTH = 40
_LIST = "num_attention_heads_per_layer"
_MOST_HEAD_COUNTS = 64


def _listed_heads(config: Config) -> list[int]:
    listed = each_layer(config, _LIST, config.sizes(_LIST, low=1), _DEPTH)
    if len(set(listed)) > _MOST_HEAD_COUNTS or max(listed, default=0) > MILLION:
        config.reject(_LIST, f"may hold {_MOST_HEAD_COUNTS} different sizes of up to a million")
    return listed or [config.size("num_attention_heads", 48, high=MILLION)]


def _other_heads(config: Config) -> list[int]:
    """Each layer's heads; 0 where it has as many as the first, and so follows the setting."""
    listed = _listed_heads(config)
    return [0 if heads == listed[0] else heads for heads in listed]


def _gates_heads(config: Config) -> bool:
    """Any other value, even false, gates each number of a head."""
    return not config.find("gating") or config.get("gating") in (True, "per-head")


FIELDS = with_defaults(
    qwen3_moe.FIELDS,
    vocab=100_352,
    context=131_072,
    kv_heads=8,
    head_dim=128,
    ffn=8192,
    expert_ffn=512,
) | {
    **listed_ffn_kinds(_DEPTH, 1),
    "heads": Read(lambda config: _listed_heads(config)[0]),
    "head_pattern": Read(lambda config: Pattern.of(_other_heads(config))),
    "heads_of_other_layers": Read(lambda config: gcd(*_other_heads(config))),
    "gates_heads": Read(_gates_heads),
    "experts": Size("num_experts", 256),
    "shared_ffn": Size("shared_expert_intermediate_size", 512),
}


def _gate_size(v: Values) -> int:
    return int(v["heads"]) if v["gates_heads"] else query_size(v)


_SIZED_BY_HEADS = group(
    QUERY, linear("attention.gate", "Output gate", "attention", "width", _gate_size), OUTPUT
)


def _by_head_count(v: Values) -> list[Tensor]:
    pattern, tensors = v["head_pattern"], []
    for heads in dict.fromkeys(pattern.start + pattern.cycle):
        block = _SIZED_BY_HEADS
        if heads:
            block = using(block, heads=heads, head_dim="head_dim")  # All layers share one size.
            block = named(f"{heads}_heads", block, label=f"With {heads} heads")
        tensors += layers(block, count=pattern.among(v["layers"], heads))(v)
    return tensors


FAMILY = Family(
    "laguna",
    "Laguna",
    FIELDS,
    stack(
        _by_head_count,
        layers(KEY, VALUE, HEAD_NORMS),
        dense_or_experts(
            group(router(bias=True), routed_experts(), shared_expert(bias="ffn_bias"))
        ),
        layers(NORMS),
    ),
    decoder_classes("Laguna"),
    (*USUAL_RULES, Divides("kv_heads", "heads_of_other_layers", tolerated=True)),
)

"""Mistral Large 4's language model. Layers may lack positions, or reuse another's latent."""

from ..model import fields as f
from ..model.blocks.attention import (
    KV_LATENT,
    LATENT_CACHE,
    LATENT_HEADS,
    LATENT_MACS,
    attends,
    projection,
)
from ..model.blocks.compose import as_input, group, named, norm, only_in, using, weights
from ..model.config import Config
from ..model.expressions import Amount, Expr, Field, ceil_div
from ..model.layers import Block
from ..model.patterns import Pattern, each_layer, every, layers_where
from ..model.readers import Read
from ._deepseek import index_heads
from ._layer_kinds import layers_with_own_source, write_sources
from .deepseek_v32 import INDEXER
from .glm_moe_dsa import glm_moe_dsa, indexer_layers

_frequencies = Field[int]("rotary_frequencies")
_rotary_layers, _layers_with_own_kv = Field[int]("rotary_layers"), Field[int]("layers_with_own_kv")


def _read_rotary_layers(config: Config) -> Expr[int]:
    if flags := each_layer(config, "no_rope_layers", config.sizes("no_rope_layers")):
        return Pattern.of([bool(flag) for flag in flags]).layers(True)
    return ~layers_where(every(config.size("no_rope_layer_interval", 4)))


def _sharpness(name: str, label: str, heads: Amount) -> Block:
    return weights(f"{name}.sharpness", label, "attention", 2, heads, term="attention.sharpness")


def _read_frequencies(config: Config) -> Expr[int]:
    for place in (config, *map(config.section, ("rope_parameters", "rope_scaling"))):
        if place.get("partial_rotary_factor") not in (None, 1):
            place.reject("partial_rotary_factor", "must be 1")
    return ceil_div(config.size("qk_rope_head_dim"), 2)


_LATENT = group(
    only_in(_layers_with_own_kv, KV_LATENT, LATENT_CACHE),
    only_in(~_layers_with_own_kv, attends("shared", 0, LATENT_MACS, top_k=f.top_k)),
    LATENT_HEADS,
)
_UNROTATED = using(_LATENT, {f.nope_dim: f.nope_dim + f.rope_dim, f.rope_dim: 0})
_INDEXER = group(
    norm("indexer.input_norm", "Indexer: on its input", f.width, "layer", of="attention"),
    using(INDEXER, {f.q_rank: 0}),
    _sharpness("indexer", "Indexer: sharpness", index_heads),
)

mistral_large4_text = glm_moe_dsa.derive(
    "mistral_large4_text",
    "Mistral Large 4",
    fields={
        f.has_bare_table: 1,
        _frequencies: Read(_read_frequencies),
        _rotary_layers: Read(_read_rotary_layers),
        _layers_with_own_kv: Read(lambda config: layers_with_own_source(config) or f.EVERY_LAYER),
    },
    towers=as_input(
        weights("rotary.scale", "Frequency scales", "position_embedding", _frequencies)
    ),
    without=[f.q_rank],
    attention=group(
        projection("query", "Query", f.width, f.heads * (f.nope_dim + f.rope_dim)),
        _sharpness("attention", "Sharpness", f.heads),
        only_in(_rotary_layers, _LATENT),
        only_in(~_rotary_layers, named("unrotated", _UNROTATED, label="Without positions")),
        only_in(indexer_layers, _INDEXER),
    ),
    write=lambda draft: write_sources(draft, _layers_with_own_kv, _rotary_layers),
    constraints=None,
)

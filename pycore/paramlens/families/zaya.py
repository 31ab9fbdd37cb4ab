"""ZAYA: convolved queries and keys, a router that is a network, and a scaled residual stream."""

from ..model import fields as f
from ..model.blocks.attention import CACHE, KEY, KEY_SIZE, OUTPUT, QUERY, QUERY_SIZE, projection
from ..model.blocks.compose import (
    as_input,
    group,
    layers,
    linear,
    norm,
    only_in,
    sited,
    state,
    weights,
    within,
)
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import routed_experts
from ..model.blocks.heads import heads_biased_by
from ..model.config import Config, refuse
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Amount, Field
from ..model.family import Family
from ..model.layers import AFTER, ROUTE, SECOND, THIRD, Block
from ..model.patterns import LayerRule, all_but, first, from_layer, layers_where, listed_kinds
from ..model.readers import Size
from ..model.windows import Window
from ._decoders import mixture
from ._layer_kinds import HYBRID_KINDS, HYBRID_SLIDING

_OLDER_KEYS = ("zaya_layers", "ffn_hidden_size", "ffn_hidden_size_list", "zaya_mlp_expansion")
_first_filter, _second_filter = Field[int]("first_filter"), Field[int]("second_filter")
_router_width = Field[int]("router_width")


def _adapt(family: Family, config: Config) -> Family:
    older = [name for name in _OLDER_KEYS if config.get(name) is not None]
    if older and not config.find("moe_intermediate_size"):
        refuse(
            f"The config's {older[0]} belongs to ZAYA's first format, which transformers misreads. "
            "For an exact count, give its weight files or hf:org/name."
        )
    return family


def _windowed(config: Config) -> LayerRule:
    pattern = listed_kinds(config, "layer_types", HYBRID_KINDS)
    return pattern.rule(HYBRID_SLIDING) if pattern else all_but(first)


def _convolution(name: str, label: str, *shape: Amount) -> Block:
    path = f"attention.{name}_conv"
    both = group(
        weights(
            f"{path}.weight", f"{label} filters", "attention", _CHANNELS, *shape, kind="matrix"
        ),
        weights(f"{path}.bias", f"{label} bias", "attention", _CHANNELS, kind="bias"),
    )
    return sited(both, term="mixer.conv", step=SECOND)


def _affine(name: str, label: str, *count: Amount) -> Block:
    both = group(
        weights(f"{name}.scale", f"{label} scale", "other", *count, f.width, term="residual.scale"),
        weights(f"{name}.offset", f"{label} offset", "other", *count, f.width, term="offset"),
    )
    return sited(both, step=AFTER)


def _routing(name: str, inputs: Amount, outputs: Amount, bias: bool = True) -> Block:
    term = "router.network" if bias else "router"
    return linear(
        f"router.{name}", f"Router: {name}", "router", inputs, outputs, bias, term=term, step=ROUTE
    )


def _constraints(draft: Draft) -> Constraints:
    if draft.values[f.experts_per_token] != 1:
        yield Constraint(f.experts_per_token, "its router picks one expert", 1)
    if draft.values[KEY_SIZE] % 2:
        yield Constraint(f.head_dim, "its values come in two halves", draft.values[f.head_dim] + 1)


_CHANNELS = QUERY_SIZE + KEY_SIZE
_HALF = KEY_SIZE // 2
_ATTENTION = group(
    QUERY,
    KEY,
    _convolution("depthwise", "Depthwise convolution", _first_filter),
    _convolution("grouped", "Grouped convolution", f.head_dim, _second_filter),
    state("convolution", _CHANNELS * (_first_filter + _second_filter - 2)),
    within(
        "attention",
        weights(
            "attention.key_norm.weight", "On keys, scale", "norm", f.kv_heads, kind="norm_scale"
        ),
    ),
    projection("value", "Value", f.width, _HALF, bias=f.qkv_bias, step=THIRD),
    projection("delayed_value", "Delayed value", f.width, _HALF, bias=f.qkv_bias, step=THIRD),
    state("convolution", _HALF),
    OUTPUT,
    CACHE,
    within("attention", _affine("attention_residual", "Residual and output", 2)),
)
_EXPERTS = group(
    _routing("down", f.width, _router_width),
    only_in(
        layers_where(from_layer(1)),
        weights("router.carry", "Router: carry scale", "router", _router_width, step=ROUTE),
    ),
    norm("router.norm", "In the router", _router_width, of="experts", step=ROUTE),
    _routing("first", _router_width, _router_width),
    _routing("second", _router_width, _router_width),
    _routing("output", _router_width, f.experts + 1, bias=False),  # One more skips the experts.
    routed_experts(),
    within("experts", _affine("experts_residual", "Residual and output", 2)),
)

zaya = mixture.derive(
    "zaya",
    "ZAYA",
    fields={
        f.experts: Size("num_experts"),
        f.expert_ffn: Size("moe_intermediate_size"),
        _first_filter: Size("cca_time0"),
        _second_filter: Size("cca_time1"),
        _router_width: Size("router_hidden_size"),
    },
    without=[f.ffn],
    body=stack(as_input(_affine("embedding", "Input")), layers(_ATTENTION, _EXPERTS, NORMS)),
    heads=heads_biased_by("lm_head_bias"),
    window=Window(_windowed, reads_layer_types=False),
    adapt=_adapt,
    constraints=_constraints,
)

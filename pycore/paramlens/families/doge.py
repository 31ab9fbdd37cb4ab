"""Doge: a mask that is learned from the values, and experts that are one neuron each."""

from math import isqrt

from ..model import fields as f
from ..model.blocks.attention import HEAD_NORMS, KEY_SIZE, PROJECTIONS, attends, projection
from ..model.blocks.compose import group, linear, scale_after, weights
from ..model.blocks.decoder import NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Expr
from ..model.family import Family
from ..model.layers import LAST, ROUTE, THIRD
from ..model.readers import Lazy, Size
from ..model.windows import Window
from ._decoders import decoder

_KEYS = Expr(isqrt, f.experts)
_ROWS = (f.experts, f.width)
_NEURONS = group(
    linear("router.keys", "Router key", "router", f.width, 2 * _KEYS, step=ROUTE),
    weights("experts.up.weight", "Experts’ up rows", "experts", *_ROWS, kind="matrix"),
    weights(
        "experts.down.weight", "Experts’ down rows", "experts", *_ROWS, kind="matrix", step=LAST
    ),
)


def _adapt(family: Family, config: Config) -> Family:
    if not config.flag("is_moe"):
        for name in ("num_experts", "num_experts_per_tok"):
            config.find(name)  # Dense models state them too.
        return family
    return family.changed(
        fields={
            f.experts: Size("num_experts"),
            f.experts_per_token: Size("num_experts_per_tok"),
            f.has_bare_table: 1,  # transformers takes its experts for embeddings.
        },
        ffn=group(FEED_FORWARD, _NEURONS),
        constraints=_constraints,
    )


def _constraints(draft: Draft) -> Constraints:
    if not draft.values[f.experts]:
        yield Constraint(f.experts, "its router needs at least 1", 1)
    elif draft.values[f.experts_per_token] > (reached := draft.values[_KEYS] ** 2):
        yield Constraint(f.experts_per_token, f"its router reaches only {reached} experts", reached)


doge = decoder.derive(
    "doge",
    "Doge",
    fields={f.top_k: Lazy(lambda config: config.size("keep_window_size"))},
    attention=group(
        PROJECTIONS,
        HEAD_NORMS,
        projection("mask", "Dynamic mask", KEY_SIZE, f.kv_heads, bias=f.qkv_bias, step=THIRD),
        weights(
            "attention.mask_scale", "Dynamic mask’s scale", "attention", f.kv_heads, step=THIRD
        ),
        attends("sliding", window=f.window, top_k=f.top_k),
    ),
    norms=group(
        NORMS,
        scale_after("attention", "attention_residual", "Residual scale", "residual.scale"),
        scale_after("ffn", "ffn_residual", "Residual scale", "residual.scale"),
    ),
    window=Window(),
    adapt=_adapt,
)

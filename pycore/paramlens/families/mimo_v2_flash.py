"""MiMo-V2-Flash. Its sliding-window layers have sinks, and twice the key-value heads."""

from ..model import fields as f
from ..model.blocks.attention import KEY, OUTPUT, QUERY, SINKS, VALUE, attends
from ..model.blocks.compose import group, named, only_in, using
from ..model.blocks.feed_forward import listed_ffn_kinds, routed_experts, router
from ..model.blocks.mixers import ATTENDS
from ..model.config import Config
from ..model.expressions import Amount, Field, choose
from ..model.family import USUAL_RULES
from ..model.layers import Block
from ..model.patterns import Pattern
from ..model.readers import Size
from ..model.windows import Window, size_in
from ._layer_kinds import SLIDING, layers_of_kind
from .glm4_moe import glm4_moe

_KINDS = {SLIDING: SLIDING, ATTENDS: ATTENDS, "attention": ATTENDS}
_USUAL = Pattern((ATTENDS,), (*[SLIDING] * 4, ATTENDS, SLIDING))
"""The first layer and every sixth see the whole context."""
_sliding_layers = Field[int]("sliding_layers")


def _window(config: Config) -> int:
    """The publisher's key leaves out the token itself."""
    if config.get("sliding_window_size") is None:
        return size_in("sliding_window")(config)
    return config.size("sliding_window_size") + 1


def _keys_and_values(kind: str, window: Amount = 0) -> Block:
    both = f.head_dim + f.value_dim
    cache = attends(kind, f.kv_heads * both, f.heads * both, window=window)
    return group(KEY, using(VALUE, {f.head_dim: f.value_dim}), cache)


_WINDOWED = using(_keys_and_values("sliding", f.window) + SINKS, {f.kv_heads: 2 * f.kv_heads})

mimo_v2_flash = glm4_moe.derive(
    "mimo_v2_flash",
    "MiMo-V2-Flash",
    fields={
        **listed_ffn_kinds(1),
        f.value_dim: Size("v_head_dim"),
        _sliding_layers: layers_of_kind(SLIDING, _KINDS, lambda config: _USUAL.rule(SLIDING)),
        f.kv_heads_factor: choose(_sliding_layers, 2, 1),
    },
    without=[f.shared_experts, f.qk_norm],
    attention=group(
        QUERY,
        only_in(~_sliding_layers, _keys_and_values("full")),
        only_in(_sliding_layers, named("sliding", _WINDOWED, label="Sliding window")),
        using(OUTPUT, {f.head_dim: f.value_dim}),
    ),
    experts=group(router(), routed_experts(f.ffn_bias)),
    window=Window(size=_window),
    rules=USUAL_RULES,
)

"""MiMo-V2-Flash. Its sliding-window layers have sinks, and twice the key-value heads."""

from ..model.blocks.attention import KEY, OUTPUT, QUERY, VALUE
from ..model.blocks.compose import group, layers, named, using
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.expert_layers import dense_or_experts, listed_ffn_kinds
from ..model.blocks.experts import routed_experts, router
from ..model.blocks.heads import decoder_classes
from ..model.blocks.hybrid import ATTENDS, listed_kinds
from ..model.blocks.layer_lists import depth_of
from ..model.blocks.sinks import SINKS
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Read, Size, omit, with_defaults
from ..model.pattern import Pattern
from ..model.values import Follows
from . import glm4_moe

_DEPTH = 48
_SLIDES = "sliding_attention"
_KINDS = {_SLIDES: _SLIDES, ATTENDS: ATTENDS, "attention": ATTENDS}
_FIRST_AND_EVERY_SIXTH = Pattern((ATTENDS,), (*[_SLIDES] * 4, ATTENDS, _SLIDES))


def _sliding_layers(config: Config) -> Follows:
    listed = listed_kinds(config, "layer_types", depth_of(config, _DEPTH), _KINDS)
    pattern = listed or _FIRST_AND_EVERY_SIXTH
    return Follows(lambda v: pattern.among(v["layers"], _SLIDES))


FIELDS = with_defaults(
    omit(glm4_moe.FIELDS, "shared_experts", "head_norms"),
    vocab=152_576,
    heads=64,
    kv_heads=4,
    head_dim=192,
    ffn=16_384,
    experts=256,
    expert_ffn=2048,
) | {
    **listed_ffn_kinds(_DEPTH, 1),
    "value_dim": Size("v_head_dim", 128),
    "sliding_layers": Read(_sliding_layers),
}
_KEYS_AND_VALUES = group(KEY, using(VALUE, head_dim="value_dim"))
_SLIDING = using(group(_KEYS_AND_VALUES, SINKS), kv_heads=lambda v: 2 * v["kv_heads"])

FAMILY = Family(
    "mimo_v2_flash",
    "MiMo-V2-Flash",
    FIELDS,
    stack(
        layers(QUERY),
        layers(_KEYS_AND_VALUES, count=lambda v: v["layers"] - v["sliding_layers"]),
        layers(named("sliding", _SLIDING, label="Sliding window"), count="sliding_layers"),
        layers(using(OUTPUT, head_dim="value_dim")),
        dense_or_experts(group(router(), routed_experts("ffn_bias"))),
        layers(NORMS),
    ),
    decoder_classes("MiMoV2Flash"),
)

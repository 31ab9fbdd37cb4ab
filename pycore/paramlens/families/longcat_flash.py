"""LongCat-Flash. A layer has attention and an FFN twice over, and one set of experts."""

from ..model import fields as f
from ..model.blocks.attention import LATENT_ATTENTION
from ..model.blocks.compose import group, layers, named, using
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import FEED_FORWARD, routed_experts, router
from ..model.config import Config
from ..model.expressions import Field
from ..model.readers import Flag, Read, Size
from ._deepseek import query_rank
from .axk1 import axk1
from .deepseek_v3 import deepseek_v3

_HALVES = "num_hidden_layers"
_idle_experts, _router_bias = Field[int]("zero_experts"), Field[int]("router_bias")
_NOTE = (
    "Some of the router’s choices are experts that compute nothing, so the active count is "
    "the most that a token can use."
)


def _layers(config: Config) -> object:
    stated = Size("num_layers").read(config, f.layers)
    return config.size(_HALVES, low=0, high=20_000_000) // 2 if config.find(_HALVES) else stated


def _nope_dim(config: Config) -> int:
    size, name = config.size("qk_nope_head_dim", low=0), "qk_head_dim"
    both = size + config.size("qk_rope_head_dim", low=0)
    if not config.is_null(name) and config.size(name) != both:
        config.reject(name, "must be qk_nope_head_dim + qk_rope_head_dim")
    return size


_HALF = group(LATENT_ATTENTION, FEED_FORWARD, NORMS)

longcat_flash = deepseek_v3.derive(
    "longcat_flash",
    "LongCat-Flash",
    fields={
        f.layers: Read(_layers, "num_layers"),
        f.q_rank: query_rank(optional=False),
        f.nope_dim: Read(_nope_dim),
        f.fewest_experts: 1,
        _idle_experts: Size("zero_expert_num", null=0, low=0),
        _router_bias: Flag("router_bias", False),
        f.note: Read(lambda config: _NOTE if config.data.get("zero_expert_num", 1) else ""),
        f.costs_withheld: "How many experts run changes from token to token, so we do not model "
        "its cache or its FLOPs.",
    },
    without=[f.shared_experts, f.dense_layers, f.expert_layers],
    body=stack(
        layers(
            named("first", _HALF, label="First half"),
            named("second", _HALF, label="Second half"),
            using(router(_router_bias), {f.experts: f.experts + _idle_experts}),
            routed_experts(),
        )
    ),
    write=lambda draft: draft.update(_HALVES, 2 * draft.values[f.layers]),
    constraints=axk1.constraints,
)

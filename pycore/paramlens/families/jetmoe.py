"""JetMoE. Attention is a mixture too: each expert has its own queries and output."""

from ..model import fields as f
from ..model.blocks.attention import KEY_SIZE, attends, projection
from ..model.blocks.compose import linear, weights, within
from ..model.blocks.feed_forward import EXPERTS
from ..model.expressions import Amount
from ..model.layers import FIRST, LAST, ROUTE, SECOND, Block, Role
from ..model.readers import Size
from ._decoders import mixture


def _experts(name: str, inputs: Amount, outputs: Amount, step: int) -> Block:
    path, label = f"attention.{name}.weight", f"Experts’ {name} matrices"
    return weights(path, label, "experts", f.experts, inputs, outputs, kind="matrix", step=step)


def _offset(name: str, role: Role) -> Block:
    return weights(f"{name}.offset", "Output offset", role, f.width, term="offset", step=LAST)


jetmoe = mixture.derive(
    "jetmoe",
    "JetMoE",
    fields={f.kv_heads: Size("num_key_value_heads"), f.head_dim: Size("kv_channels")},
    without=[f.heads, f.qkv_bias, f.output_bias],
    attention=within(
        "attention",
        linear(
            "attention.router", "Router", "router", f.width, f.experts, term="router", step=ROUTE
        ),
        _experts("query", f.width, KEY_SIZE, FIRST),
        projection("key_value", "Key and value", f.width, 2 * KEY_SIZE, step=SECOND),
        _experts("output", KEY_SIZE, f.width, LAST),
        _offset("attention", "attention"),
        attends("full", macs=2 * f.experts_per_token * KEY_SIZE),
    ),
    experts=within("experts", EXPERTS, _offset("experts", "ffn")),
)

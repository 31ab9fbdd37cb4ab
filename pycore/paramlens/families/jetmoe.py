"""JetMoE. Attention is a mixture too: each expert has its own queries and output."""

from ..model import fields as f
from ..model.blocks.attention import QUERY_SIZE, attends, projection
from ..model.blocks.compose import linear, weights, within
from ..model.blocks.feed_forward import EXPERTS
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Amount
from ..model.layers import FIRST, LAST, ROUTE, SECOND, Block, Role
from ..model.readers import Read, Size
from ._decoders import mixture


def _heads(config: Config) -> object:
    """Those of one expert. num_attention_heads adds up those of all that a token is sent to."""
    config.find("num_attention_heads")
    return Size("num_key_value_heads").read(config, f.heads)


def _write(draft: Draft) -> None:
    draft.update("num_attention_heads", draft.values[f.heads * f.experts_per_token])


def _experts(name: str, inputs: Amount, outputs: Amount, step: int) -> Block:
    path, label = f"attention.{name}.weight", f"Experts’ {name} matrices"
    return weights(path, label, "experts", f.experts, inputs, outputs, kind="matrix", step=step)


def _offset(name: str, role: Role) -> Block:
    return weights(f"{name}.offset", "Output offset", role, f.width, term="offset", step=LAST)


jetmoe = mixture.derive(
    "jetmoe",
    "JetMoE",
    fields={f.heads: Read(_heads, "num_key_value_heads"), f.head_dim: Size("kv_channels")},
    without=[f.kv_heads, f.qkv_bias, f.output_bias],
    attention=within(
        "attention",
        linear(
            "attention.router", "Router", "router", f.width, f.experts, term="router", step=ROUTE
        ),
        _experts("query", f.width, QUERY_SIZE, FIRST),
        projection("key_value", "Key and value", f.width, 2 * QUERY_SIZE, step=SECOND),
        _experts("output", QUERY_SIZE, f.width, LAST),
        _offset("attention", "attention"),
        attends("full", 2 * QUERY_SIZE, 2 * f.experts_per_token * QUERY_SIZE),
    ),
    experts=within("experts", EXPERTS, _offset("experts", "ffn")),
    write=_write,
)

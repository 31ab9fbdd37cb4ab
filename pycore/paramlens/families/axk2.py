"""A.X K2: indexed latent attention with an output gate, and norms that are gated too."""

from ..model import fields as f
from ..model.blocks.attention import KV_LATENT, LATENT_CACHE, LATENT_HEADS, projection
from ..model.blocks.compose import group, linear, norm, within
from ..model.expressions import Amount, Field
from ..model.layers import BEFORE, Block, Sublayer
from ..model.readers import Size
from ._deepseek import INDEXER_FIELDS, ROUTED_AND_SHARED
from .axk1 import axk1
from .deepseek_v32 import INDEXER

_gate_rank = Field[int]("norm_gate_rank")
_BOTH_LATENTS = 2 * f.q_rank  # Before its norm, and after.


def _norm_gate(sublayer: Sublayer) -> Block:
    def half(name: str, inputs: Amount, outputs: Amount) -> Block:
        path, term = f"{sublayer}_norm.{name}", f"norm_gate.{name}"
        return linear(path, f"Norm’s gate: {name}", "ffn", inputs, outputs, term=term, step=BEFORE)

    return within(sublayer, half("down", f.width, _gate_rank), half("up", _gate_rank, f.width))


axk2 = axk1.derive(
    "axk2",
    "A.X K2",
    fields={**INDEXER_FIELDS, _gate_rank: Size("gated_norm_rank"), f.fewest_experts: 1},
    attention=group(
        _norm_gate("attention"),
        projection("query_latent", "Query latent", f.width, f.q_rank, bias=f.qkv_bias),
        norm("attention.query_latent_norm", "On the query latent", f.q_rank, of="attention"),
        projection("query", "Query", _BOTH_LATENTS, f.heads * (f.nope_dim + f.rope_dim)),
        projection("gate", "Output gate", _BOTH_LATENTS, f.heads * f.value_dim),
        KV_LATENT,
        LATENT_HEADS,
        LATENT_CACHE,
        INDEXER,
    ),
    experts=group(_norm_gate("experts"), ROUTED_AND_SHARED),
)

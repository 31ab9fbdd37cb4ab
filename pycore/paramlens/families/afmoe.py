"""Arcee's Trinity: gated attention, and norms on both sides of each block."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS, output_gate
from ..model.blocks.compose import group, weights, within
from ..model.blocks.decoder import SANDWICH_NORMS
from ..model.layers import ROUTE
from ..model.readers import Size
from ..model.windows import Window, all_but_every
from ._decoders import decoder
from ._deepseek import EXPERT_FIELDS, ROUTED_AND_SHARED

# transformers keeps it beside the router rather than in it, and so it counts as feed-forward.
_BALANCE = weights("router.bias", "Router bias", "ffn", f.experts, kind="bias", step=ROUTE)

afmoe = decoder.derive(
    "afmoe",
    "AFMoE",
    fields={
        **EXPERT_FIELDS,
        f.experts: Size("num_experts"),
        f.shared_experts: Size("num_shared_experts"),
        f.dense_layers: Size("num_dense_layers"),
    },
    attention=group(ATTENTION, output_gate(), HEAD_NORMS),
    experts=group(ROUTED_AND_SHARED, within("experts", _BALANCE)),
    norms=SANDWICH_NORMS,
    window=Window(all_but_every(4, "global_attn_every_n_layers")),
)

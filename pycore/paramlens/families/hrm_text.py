"""HRM-Text: a fast stack of layers that runs several times for each run of a slow one."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, ONE_PER_HEAD, output_gate
from ..model.blocks.compose import as_input, group, layers, runs, weights
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.expressions import Amount, Field
from ..model.layers import Block
from ..model.readers import Lazy, depth_in
from ._decoders import decoder

_PER_STACK = "num_layers_per_stack"
_slow_runs, _fast_runs = Field[int]("slow_runs"), Field[int]("fast_runs")


def _stack(name: str, times: Amount) -> Block:
    layer = group(ATTENTION, output_gate(bias=f.qkv_bias), FEED_FORWARD, NORMS)
    repeated = runs(
        layer, times, remark="Each stack runs several times, and keeps a cache for each."
    )
    return layers(repeated, name=name, label=f"{name.capitalize()} stack")


hrm_text = decoder.derive(
    "hrm_text",
    "HRM-Text",
    fields={
        # A saved config's num_hidden_layers counts every run of every layer.
        f.layers: depth_in(_PER_STACK),
        f.kv_heads: ONE_PER_HEAD,
        f.norm: "none",
        f.heads_divide_width: 1,
        _slow_runs: Lazy(lambda config: config.size("H_cycles")),
        _fast_runs: Lazy(lambda config: config.size("H_cycles") * config.size("L_cycles")),
    },
    body=stack(
        as_input(weights("first_state", "Fast stack’s first state", "other", f.width)),
        _stack("fast", _fast_runs),
        _stack("slow", _slow_runs),
    ),
    write=lambda draft: draft.drop(_PER_STACK),
)

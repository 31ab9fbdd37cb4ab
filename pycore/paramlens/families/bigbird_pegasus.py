from ..model import fields as f
from ..model.blocks.compose import using
from ..model.family import Head
from ..model.readers import Flag
from .big_bird import BLOCK_SPARSE
from .blenderbot import blenderbot

_DECODER = blenderbot.heads["ForCausalLM"]
_UNTIED_DECODER = Head(
    using(_DECODER.block, {f.tied: 0}), {**_DECODER.fields, f.costs_withheld: ""}
)

bigbird_pegasus = blenderbot.derive(
    "bigbird_pegasus",
    "BigBird-Pegasus",
    fields={**BLOCK_SPARSE, f.qkv_bias: Flag("use_bias"), f.output_bias: Flag("use_bias")},
    heads={**blenderbot.heads, "ForCausalLM": _UNTIED_DECODER},
)

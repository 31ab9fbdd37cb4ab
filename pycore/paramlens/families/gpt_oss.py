from ..model import fields as f
from ..model.blocks.attention import ATTENTION, SINKS
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import routed_experts, router
from ..model.family import Published
from ..model.windows import Window, all_but_every
from ._decoders import mixture

gpt_oss = mixture.derive(
    "gpt_oss",
    "gpt-oss",
    fields={f.ffn_bias: 1},
    attention=group(ATTENTION, SINKS),
    experts=group(router(bias=True), routed_experts(f.ffn_bias)),
    window=Window(all_but_every(2)),
    published=Published(quantised_as="mxfp4"),
)

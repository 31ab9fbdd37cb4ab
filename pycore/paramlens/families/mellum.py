from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, listed_ffn_kinds
from ..model.windows import Window, no_layers
from ._decoders import EXPERT_SIZES, decoder

mellum = decoder.derive(
    "mellum",
    "Mellum",
    fields={
        **EXPERT_SIZES,
        **listed_ffn_kinds(0),
    },
    attention=group(ATTENTION, HEAD_NORMS),
    experts=EXPERTS,
    window=Window(no_layers),
)

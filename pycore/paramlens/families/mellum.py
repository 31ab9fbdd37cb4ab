from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, listed_ffn_kinds
from ..model.patterns import all_but, first
from ..model.readers import Size
from ..model.windows import Window
from ._decoders import decoder

mellum = decoder.derive(
    "mellum",
    "Mellum",
    fields={
        f.experts: Size("num_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: Size("moe_intermediate_size"),
        **listed_ffn_kinds(0),
    },
    attention=group(ATTENTION, HEAD_NORMS),
    experts=EXPERTS,
    window=Window(lambda config: all_but(first)),
)

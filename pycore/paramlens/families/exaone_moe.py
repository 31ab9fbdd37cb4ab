from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.readers import Size
from ._decoders import EXPERT_SIZES, decoder
from ._deepseek import FIRST_DENSE, ROUTED_AND_SHARED
from .exaone4 import exaone4

exaone_moe = decoder.derive(
    "exaone_moe",
    "EXAONE MoE",
    fields={
        **EXPERT_SIZES,
        f.shared_experts: Size("num_shared_experts"),
        f.fewest_experts: 2,
        **listed_ffn_kinds(FIRST_DENSE),
    },
    attention=group(ATTENTION, HEAD_NORMS),
    experts=ROUTED_AND_SHARED,
    window=exaone4.window,
)

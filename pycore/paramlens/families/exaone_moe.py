from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, SHARED_EXPERTS, listed_ffn_kinds
from ..model.readers import Size
from ._decoders import decoder
from ._deepseek import FIRST_DENSE
from .exaone4 import exaone4

exaone_moe = decoder.derive(
    "exaone_moe",
    "EXAONE MoE",
    fields={
        f.experts: Size("num_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.shared_experts: Size("num_shared_experts"),
        f.fewest_experts: 2,
        **listed_ffn_kinds(FIRST_DENSE),
    },
    attention=group(ATTENTION, HEAD_NORMS),
    experts=group(EXPERTS, SHARED_EXPERTS),
    window=exaone4.window,
)

from ..model import fields as f
from ..model.blocks.compose import NOTHING, group
from ..model.blocks.feed_forward import AS_WIDE_AS_FFN, EXPERTS, SHARED_EXPERTS
from ..model.readers import Size
from ._decoders import decoder

aria_text = decoder.derive(
    "aria_text",
    "Aria",
    fields={
        f.experts: Size("moe_num_experts"),
        f.experts_per_token: Size("moe_topk"),
        f.expert_ffn: AS_WIDE_AS_FFN,
        f.shared_experts: Size("moe_num_shared_experts"),
        f.heads_divide_width: 1,
    },
    ffn=NOTHING,
    experts=group(EXPERTS, SHARED_EXPERTS),
)

from ..model import fields as f
from ..model.blocks.compose import NOTHING, group
from ..model.blocks.feed_forward import EXPERTS, SHARED_EXPERTS
from ..model.readers import Size
from ._decoders import decoder

solar_open = decoder.derive(
    "solar_open",
    "Solar Open",
    fields={
        f.experts: Size("n_routed_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.shared_experts: Size("n_shared_experts"),
        f.fewest_experts: 2,
        f.output_bias: 0,
    },
    without=[f.ffn],
    ffn=NOTHING,
    experts=group(EXPERTS, SHARED_EXPERTS),
)

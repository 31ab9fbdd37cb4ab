from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, SHARED_EXPERTS, listed_ffn_kinds
from ..model.family import Published
from ..model.readers import Size
from ._deepseek import latent_decoder

glm4_moe_lite = latent_decoder.derive(
    "glm4_moe_lite",
    "GLM-4 MoE Lite",
    fields={
        f.experts: Size("n_routed_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.shared_experts: Size("n_shared_experts"),
        f.fewest_experts: 2,
        **listed_ffn_kinds(1),
    },
    experts=group(EXPERTS, SHARED_EXPERTS),
    published=Published(prediction_layers_copy_tables=True),
)

from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.family import Published
from ._deepseek import EXPERT_FIELDS, RANKS_GROUPS_BY_BEST_TWO, ROUTED_AND_SHARED, latent_decoder

glm4_moe_lite = latent_decoder.derive(
    "glm4_moe_lite",
    "GLM-4 MoE Lite",
    fields={
        **EXPERT_FIELDS,
        **RANKS_GROUPS_BY_BEST_TWO,
        **listed_ffn_kinds(1),
    },
    experts=ROUTED_AND_SHARED,
    published=Published(prediction_layers_copy_tables=True),
)

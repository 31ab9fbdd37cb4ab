from ..model.blocks.expert_layers import mixture
from ..model.blocks.heads import decoder_classes
from ..model.blocks.latent_attention import LATENT_ATTENTION
from ..model.family import Family
from ..model.fields import with_defaults
from ._deepseek import EXPERT_FIELDS, LATENT_FIELDS, ROUTED_AND_SHARED, RULES

FIELDS = with_defaults(
    LATENT_FIELDS, vocab=129_280, context=4096, width=7168, layers=61, heads=128, ffn=18_432
) | {**EXPERT_FIELDS, "ffn_bias": 0}

FAMILY = Family(
    "deepseek_v3",
    "DeepSeek-V3",
    FIELDS,
    mixture(LATENT_ATTENTION, ROUTED_AND_SHARED),
    decoder_classes("DeepseekV3", "sequence", "token"),
    RULES,
)

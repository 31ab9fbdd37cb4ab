from ..model.family import EXPERTS_RULE, Published
from ._deepseek import EXPERT_FIELDS, RANKS_GROUPS_BY_BEST_TWO, ROUTED_AND_SHARED, latent_decoder

deepseek_v3 = latent_decoder.derive(
    "deepseek_v3",
    "DeepSeek-V3",
    fields={**EXPERT_FIELDS, **RANKS_GROUPS_BY_BEST_TWO},
    experts=ROUTED_AND_SHARED,
    rules=(EXPERTS_RULE,),  # Latent heads have sizes of their own, so need not divide the width.
    published=Published(prediction_layers_copy_tables=True, quantised_as="fp8"),
)

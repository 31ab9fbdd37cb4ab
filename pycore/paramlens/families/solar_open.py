from ..model import fields as f
from ..model.blocks.compose import NOTHING
from ._decoders import decoder
from ._deepseek import EXPERT_FIELDS, RANKS_GROUPS_BY_BEST_TWO, ROUTED_AND_SHARED

solar_open = decoder.derive(
    "solar_open",
    "Solar Open",
    fields={
        **EXPERT_FIELDS,
        **RANKS_GROUPS_BY_BEST_TWO,
        f.output_bias: 0,
    },
    without=[f.ffn, f.dense_layers, f.expert_layers],
    ffn=NOTHING,
    experts=ROUTED_AND_SHARED,
)

from ..model.blocks.compose import group
from ._encoders import tables
from .bert import PRE_NORM_LAYERS
from .roberta import roberta

xlm_roberta_xl = roberta.derive(
    "xlm-roberta-xl", "XLM-RoBERTa XL", body=group(tables(), PRE_NORM_LAYERS)
)

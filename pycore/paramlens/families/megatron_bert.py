from ..model.blocks.compose import group
from ._encoders import tables
from .bert import PRE_NORM_LAYERS, bert

megatron_bert = bert.derive("megatron-bert", "Megatron-BERT", body=group(tables(), PRE_NORM_LAYERS))

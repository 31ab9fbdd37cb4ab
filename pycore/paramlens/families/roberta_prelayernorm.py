from ..model.blocks.compose import group
from ._encoders import embeddings
from .bert import PRE_NORM_LAYERS
from .roberta import roberta

roberta_prelayernorm = roberta.derive(
    "roberta-prelayernorm", "RoBERTa-PreLayerNorm", body=group(embeddings(), PRE_NORM_LAYERS)
)

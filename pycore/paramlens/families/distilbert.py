from ..model.blocks.compose import group, layers
from ..model.blocks.heads import ANSWER_SPANS, NO_HEAD
from ..model.family import Family, Head
from ..model.fields import Size
from . import bert
from ._encoder import LAYER, embeddings, encoder_classes, masked_tokens

FIELDS = bert.FIELDS | {
    "width": Size(("hidden_size", "dim"), 768),
    "layers": Size(("num_hidden_layers", "n_layers"), 6),
    "heads": Size(("num_attention_heads", "n_heads"), 12),
    "ffn": Size("hidden_dim", 3072),
    "token_types": 0,
}

FAMILY = Family(
    "distilbert",
    "DistilBERT",
    FIELDS,
    group(embeddings(), layers(LAYER)),
    {
        **encoder_classes("DistilBert", Head(masked_tokens(spare_bias=False), ties=True)),
        "DistilBertModel": NO_HEAD,
        "DistilBertForQuestionAnswering": ANSWER_SPANS,
    },
)

from ..model import fields as f
from ..model.blocks.heads import ANSWER_SPANS, NO_HEAD
from ..model.family import Head
from ..model.readers import Size
from ._encoders import ENCODER_HEADS, encoder, masked_tokens, token_types

distilbert = encoder.derive(
    "distilbert",
    "DistilBERT",
    fields={f.ffn: Size("hidden_dim"), token_types: 0},
    heads={
        **ENCODER_HEADS,
        "ForMaskedLM": Head(masked_tokens(spare_bias=False), ties=True),
        "Model": NO_HEAD,
        "ForQuestionAnswering": ANSWER_SPANS,
    },
)

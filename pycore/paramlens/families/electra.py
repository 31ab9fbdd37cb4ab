"""ELECTRA. Its generator predicts masked tokens; its discriminator spots the replaced ones."""

from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.heads import BIASED_CLASSIFIER, NO_HEAD, head_projection
from ..model.family import Head
from ..model.readers import Size
from ._encoders import (
    CHOICE,
    LABELLED_SPANS,
    POOLED_CLASSIFIER,
    embeddings,
    masked_tokens,
    summarised,
    widening_if_needed,
)
from .bert import LAYERS, bert

_GENERATOR = Head(masked_tokens(f.embedding_width, spare_bias=False), ties=True)
_DISCRIMINATOR = group(
    head_projection("transform", "Transform", f.width),
    head_projection("replaced", "Replaced token", 1),
)

electra = bert.derive(
    "electra",
    "ELECTRA",
    fields={f.embedding_width: Size("embedding_size")},
    body=group(embeddings(f.embedding_width), widening_if_needed(), LAYERS),
    heads={
        "ForMaskedLM": _GENERATOR,
        "ForPreTraining": Head(_DISCRIMINATOR),
        "Model": NO_HEAD,
        "ForSequenceClassification": POOLED_CLASSIFIER,
        "ForTokenClassification": BIASED_CLASSIFIER,
        "ForQuestionAnswering": LABELLED_SPANS,
        "ForMultipleChoice": summarised(Head(CHOICE)),
        "ForCausalLM": _GENERATOR,
    },
)

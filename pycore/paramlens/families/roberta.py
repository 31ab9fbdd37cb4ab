from ..model.fields import with_defaults
from . import bert
from ._encoder import encoder_classes

FAMILY = bert.FAMILY._replace(
    model_type="roberta",
    title="RoBERTa",
    fields=with_defaults(bert.FAMILY.fields, vocab=50_265),
    classes={**encoder_classes("Roberta", bert.MASKED), "RobertaForCausalLM": bert.MASKED},
)

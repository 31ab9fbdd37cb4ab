from . import bert
from ._encoder import encoder_classes

FAMILY = bert.FAMILY._replace(
    model_type="xlm-roberta",
    title="XLM-RoBERTa",
    # In transformers its head is made before its embeddings; see analyses/conventions.py.
    fields={**bert.FAMILY.fields, "head_comes_first": 1},
    classes={**encoder_classes("XLMRoberta", bert.MASKED), "XLMRobertaForCausalLM": bert.MASKED},
)

from ..model.blocks.compose import group
from ..model.blocks.heads import NO_HEAD, OUTPUT_BIAS, output_table
from ..model.family import Head
from ._encoders import SPARE_BIAS, token_types
from .bert import bert

bert_generation = bert.derive(
    "bert-generation",
    "BERT for generation",
    fields={token_types: 0},
    heads={
        "ForCausalLM": Head(group(output_table(), OUTPUT_BIAS, SPARE_BIAS), ties=True),
        "Model": NO_HEAD,
    },
)

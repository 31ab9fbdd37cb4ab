from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.heads import LABELS, NO_HEAD, classifier
from ..model.windows import Window
from ._decoders import decoder
from .modernbert import (
    TOKEN_SCORES,
    half_window,
    local_layers,
    modernbert,
    normed_stack,
    transform_bias,
    transformed,
)

modernbert_decoder = modernbert.derive(
    "modernbert-decoder",
    "ModernBERT Decoder",
    fields={f.causal: decoder.fields[f.causal], f.needs_padding_token: 1},
    body=normed_stack(ATTENTION),
    window=Window(local_layers, half_window),
    heads={
        "ForCausalLM": TOKEN_SCORES,
        "Model": NO_HEAD,
        "ForSequenceClassification": transformed(classifier(transform_bias), LABELS),
    },
)

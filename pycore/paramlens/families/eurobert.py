"""EuroBERT: Llama, looking both ways."""

from ..model import fields as f
from ..model.blocks.compose import group, when
from ..model.blocks.heads import (
    BIASED_CLASSIFIER,
    LABELS,
    NO_HEAD,
    classifier,
    head_projection,
    heads_biased_by,
)
from ..model.config import Config
from ..model.expressions import Field
from ..model.family import Head
from ..model.readers import Read
from ._encoders import POOLED_CLASSIFIER
from .llama import llama

_pools_late = Field[int]("pools_late")
_EACH_TOKEN = group(head_projection("transform", "Transform", f.width), classifier())
_CLASSIFIER = when(_pools_late, _EACH_TOKEN, otherwise=POOLED_CLASSIFIER.block)


def _late(config: Config) -> int:
    return int(config.text("classifier_pooling", "late") == "late")


eurobert = llama.derive(
    "eurobert",
    "EuroBERT",
    fields={f.causal: 0},
    heads={
        "ForMaskedLM": heads_biased_by("mlp_bias")["ForCausalLM"],
        "Model": NO_HEAD,
        "ForSequenceClassification": Head(_CLASSIFIER, {**LABELS, _pools_late: Read(_late)}),
        "ForTokenClassification": BIASED_CLASSIFIER,
    },
)

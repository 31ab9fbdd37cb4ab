"""ALBERT, whose layers share their weights: depth adds no parameters."""

from ..model import fields as f
from ..model.blocks.compose import group, layers, runs
from ..model.blocks.heads import LABELS
from ..model.expressions import Field
from ..model.family import Head
from ..model.readers import Size
from ._encoders import (
    ENCODER_HEADS,
    LAYER,
    POOLED_CLASSIFIER,
    embeddings,
    encoder,
    masked_tokens,
    widening,
)

_groups, _per_group = Field[int]("groups"), Field[int]("layers_per_group")
_MASKED = masked_tokens(f.embedding_width)
_SHARED = runs(LAYER, f.layers, _groups, "Shared layers count each time that they run.")

albert = encoder.derive(
    "albert",
    "ALBERT",
    fields={
        f.embedding_width: Size("embedding_size"),
        _groups: Size("num_hidden_groups"),
        _per_group: Size("inner_group_num"),
    },
    body=group(
        embeddings(f.embedding_width),
        widening(),
        layers(_SHARED, depth=_groups * _per_group),
    ),
    heads={
        **ENCODER_HEADS,
        "ForMaskedLM": Head(_MASKED, ties=True),
        "ForPreTraining": Head(group(_MASKED, POOLED_CLASSIFIER.block), LABELS, ties=True),
    },
)

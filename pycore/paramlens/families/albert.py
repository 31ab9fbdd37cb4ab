"""ALBERT, whose layers share their weights: depth adds no parameters."""

from ..model.blocks.compose import group, layers, linear
from ..model.blocks.heads import LABELS
from ..model.family import Family, Head
from ..model.fields import Size, with_defaults
from . import bert
from ._encoder import LAYER, POOLED_CLASSIFIER, embeddings, encoder_classes, masked_tokens

FIELDS = with_defaults(bert.FIELDS, vocab=30_000, width=4096, heads=64, ffn=16_384) | {
    "embedding_width": Size("embedding_size", 128),
    "groups": Size("num_hidden_groups", 1),
    "layers_per_group": Size("inner_group_num", 1),
}
_MASKED = masked_tokens("embedding_width")

FAMILY = Family(
    "albert",
    "ALBERT",
    FIELDS,
    group(
        embeddings("embedding_width"),
        linear("embedding.projection", "Projection", "other", "embedding_width", "width", True),
        layers(LAYER, count=lambda v: v["groups"] * v["layers_per_group"]),
    ),
    {
        **encoder_classes("Albert", Head(_MASKED, ties=True)),
        "AlbertForPreTraining": Head(group(_MASKED, POOLED_CLASSIFIER.block), LABELS, ties=True),
    },
)

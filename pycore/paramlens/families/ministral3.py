"""The language model inside the later Mistral 3 checkpoints."""

from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import mistral

FAMILY = Family(
    "ministral3",
    "Ministral 3",
    with_defaults(mistral.FAMILY.fields, vocab=131_072, context=262_144, layers=34, head_dim=128),
    decoder(),
    decoder_classes("Ministral3", "sequence", "token", "answers"),
)

"""Olmo 3: OLMo 2 with sliding windows, which have no parameters."""

from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from . import olmo2

FAMILY = Family(
    "olmo3", "Olmo 3", olmo2.FIELDS, olmo2.FAMILY.body, decoder_classes("Olmo3", "sequence")
)

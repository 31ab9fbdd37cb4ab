"""Granite: Llama with fixed multipliers, which are not parameters."""

from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from . import llama

FAMILY = Family("granite", "Granite", llama.FIELDS, decoder(), decoder_classes("Granite"))

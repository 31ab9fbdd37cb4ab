"""The first OLMo, whose norms have no parameters."""

from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import llama

FIELDS = with_defaults(llama.FIELDS, vocab=50_304) | {"ffn_bias": 0, "norm": "none"}

FAMILY = Family("olmo", "OLMo", FIELDS, decoder(), decoder_classes("Olmo", "sequence"))

from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import granitemoe, mixtral
from ._output_bias import biased_by

FIELDS = with_defaults(
    granitemoe.FIELDS, vocab=32_064, context=131_072, kv_heads=8, ffn=6400, experts=16
) | {"norm": "layer"}

FAMILY = Family(
    "phimoe",
    "Phi MoE",
    FIELDS,
    mixtral.FAMILY.body,
    decoder_classes("Phimoe", "sequence", model=biased_by("lm_head_bias")),
)

from ..model.blocks.compose import group
from ..model.blocks.decoder import NORMS, NORMS_AFTER, decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import gemma

FIELDS = with_defaults(gemma.FIELDS, width=2304, layers=26, heads=8, kv_heads=4, ffn=9216)

FAMILY = Family(
    "gemma2",
    "Gemma 2",
    FIELDS,
    decoder(norms=group(NORMS, NORMS_AFTER)),
    decoder_classes("Gemma2", "sequence", "token"),
)

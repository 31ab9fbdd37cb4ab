from ..model.blocks.attention import ATTENTION, WHOLE_QK_NORMS
from ..model.blocks.compose import group
from ..model.blocks.decoder import NORMS_AFTER, decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from . import olmo

FIELDS = olmo.FIELDS | {"norm": "rms"}

FAMILY = Family(
    "olmo2",
    "OLMo 2",
    FIELDS,
    decoder(group(ATTENTION, WHOLE_QK_NORMS), norms=NORMS_AFTER),
    decoder_classes("Olmo2", "sequence"),
)

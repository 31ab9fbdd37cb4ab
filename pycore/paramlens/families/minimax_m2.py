from ..model.blocks.attention import ATTENTION, WHOLE_QK_NORMS
from ..model.blocks.compose import group
from ..model.blocks.decoder import decoder
from ..model.blocks.experts import EXPERTS
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import mixtral

FIELDS = with_defaults(
    mixtral.FIELDS,
    vocab=200_064,
    context=196_608,
    width=3072,
    layers=62,
    heads=48,
    head_dim=128,
    ffn=1536,
    experts=256,
    experts_per_token=8,
)

FAMILY = Family(
    "minimax_m2",
    "MiniMax-M2",
    FIELDS,
    decoder(group(ATTENTION, WHOLE_QK_NORMS), EXPERTS),
    decoder_classes("MiniMaxM2"),
)

from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.blocks.latent_attention import LATENT_ATTENTION, query_rank
from ..model.family import Family
from ..model.fields import with_defaults
from ._deepseek import LATENT_FIELDS

FIELDS = with_defaults(
    LATENT_FIELDS,
    vocab=73_448,
    context=32_768,
    width=2560,
    layers=62,
    heads=40,
    ffn=6400,
    tied=True,
    kv_rank=256,
    plain_dim=64,
    rotary_dim=32,
    value_dim=WIDTH_OVER_HEADS,
) | {"q_rank": query_rank(768)}

FAMILY = Family(
    "minicpm3",
    "MiniCPM3",
    FIELDS,
    decoder(LATENT_ATTENTION),
    decoder_classes("MiniCPM3", "sequence"),
)

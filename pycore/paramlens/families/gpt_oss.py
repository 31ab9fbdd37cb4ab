from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group
from ..model.blocks.decoder import decoder
from ..model.blocks.experts import routed_experts, router
from ..model.blocks.heads import decoder_classes
from ..model.blocks.sinks import SINKS
from ..model.family import Family
from ..model.fields import Flag, with_defaults
from . import mixtral

FIELDS = with_defaults(
    mixtral.FIELDS,
    vocab=201_088,
    width=2880,
    layers=36,
    heads=64,
    head_dim=64,
    ffn=2880,
    experts=128,
    experts_per_token=4,
) | {
    "qkv_bias": Flag("attention_bias", True),
    "output_bias": Flag("attention_bias", True),
    "ffn_bias": 1,
}

FAMILY = Family(
    "gpt_oss",
    "gpt-oss",
    FIELDS,
    decoder(group(ATTENTION, SINKS), group(router(bias=True), routed_experts("ffn_bias"))),
    decoder_classes("GptOss", "sequence", "token"),
)

from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import Flag, with_defaults
from . import llama

FIELDS = with_defaults(
    llama.FIELDS,
    vocab=49_152,
    context=4096,
    width=3072,
    layers=30,
    heads=24,
    kv_heads=2,
    ffn=12_288,
    tied=True,
) | {
    **dict.fromkeys(("qkv_bias", "output_bias", "ffn_bias"), Flag("use_bias", True)),
    "gated": 0,
    "norm": "layer",
}

FAMILY = Family(
    "starcoder2",
    "StarCoder2",
    FIELDS,
    decoder(),
    decoder_classes("Starcoder2", "sequence", "token"),
)

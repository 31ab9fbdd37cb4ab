from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import with_defaults
from . import llama

FAMILY = Family(
    "mistral",
    "Mistral",
    with_defaults(llama.FIELDS, context=131_072, kv_heads=8, ffn=14_336) | llama.NO_BIASES,
    decoder(),
    decoder_classes("Mistral", "sequence", "token", "answers"),
)

from ..model.blocks.decoder import decoder
from ..model.blocks.heads import BIASED_LANGUAGE_MODEL, decoder_classes
from ..model.blocks.norm_variants import PARALLEL_NORM
from ..model.family import Family
from ..model.fields import with_defaults
from . import _gpt

FIELDS = with_defaults(
    _gpt.FIELDS, vocab=50_400, context=2048, width=4096, layers=28, heads=16, tied=False
) | {"qkv_bias": 0, "output_bias": 0, "positions": "rotary"}

FAMILY = Family(
    "gptj",
    "GPT-J",
    FIELDS,
    decoder(norms=PARALLEL_NORM),
    decoder_classes("GPTJ", "sequence", "answers", model=BIASED_LANGUAGE_MODEL),
)

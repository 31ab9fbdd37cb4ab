from ..model.blocks import heads
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.decoder import NORMS, NORMS_AFTER, decoder
from ..model.family import Family
from ..model.fields import with_defaults
from . import gemma2

FIELDS = with_defaults(gemma2.FIELDS, vocab=262_208, context=131_072)

FAMILY = Family(
    "gemma3_text",
    "Gemma 3",
    FIELDS,
    decoder(group(ATTENTION, HEAD_NORMS), norms=group(NORMS, NORMS_AFTER)),
    {
        "Gemma3ForCausalLM": heads.LANGUAGE_MODEL,
        "Gemma3TextModel": heads.NO_HEAD,
        "Gemma3TextForSequenceClassification": heads.SEQUENCE_CLASSIFIER,
    },
)

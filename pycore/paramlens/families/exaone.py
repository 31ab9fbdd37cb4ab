"""EXAONE 3 and 3.5, which transformers builds with Llama's classes."""

from ..model.blocks.heads import LANGUAGE_MODEL
from ..model.family import Family
from ..model.fields import Size, with_defaults
from . import llama

FIELDS = with_defaults(llama.FIELDS, vocab=102_400, context=4096, kv_heads=8, ffn=14_336) | {
    "layers": Size(("num_layers", "num_hidden_layers"), 32),
    **llama.WHOLE_HEADS,
}

FAMILY = Family(
    "exaone",
    "EXAONE",
    FIELDS,
    llama.FAMILY.body,
    # Published configs name the publisher's class, which is loaded as LlamaForCausalLM.
    {**llama.FAMILY.classes, "ExaoneForCausalLM": LANGUAGE_MODEL},
)

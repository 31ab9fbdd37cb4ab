"""What the decoders of GPT-2's generation share."""

from ..model.blocks import heads
from ..model.family import Head
from ..model.fields import omit
from . import gpt2

FIELDS = omit(gpt2.FIELDS, "cross_attention")


def classes(prefix: str, answers: bool = True) -> dict[str, Head]:
    """Unlike the generic token classifier, theirs always has a bias."""
    generic = heads.decoder_classes(prefix, "sequence", *(["answers"] if answers else []))
    return generic | {f"{prefix}ForTokenClassification": heads.BIASED_CLASSIFIER}

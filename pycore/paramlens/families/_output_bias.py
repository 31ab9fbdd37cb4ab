"""A language-model head whose bias a key switches on."""

from ..model.blocks.compose import group, when
from ..model.blocks.heads import OUTPUT_BIAS, output_table
from ..model.family import Head
from ..model.fields import Flag


def biased_by(key: str) -> Head:
    block = group(output_table(), when("head_bias", OUTPUT_BIAS))
    return Head(block, {"head_bias": Flag(key, False)}, ties=True)

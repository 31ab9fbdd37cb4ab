"""Attention from a decoder to what an encoder has read."""

from .compose import Block, named, norm

CROSS_NORM = norm("cross.norm", "Before cross-attention")
CROSS_NORM_AFTER = norm("cross.output_norm", "After cross-attention")


def cross(attention: Block) -> Block:
    return named("cross", attention, label="Cross-attention")

"""Norms that differ from the usual two in each layer."""

from .compose import Block, group, norm, using, weights, when

PARALLEL_NORM = norm("input_norm", "Before attention and feed-forward")
"""The only norm of a layer that runs its two halves side by side."""

PER_HEAD_NORMS = when(
    lambda v: v["norm"] != "none",
    group(
        weights("attention.query_norm.weight", "On queries, scale", "norm", "heads", "head_dim"),
        weights("attention.key_norm.weight", "On keys, scale", "norm", "kv_heads", "head_dim"),
    ),
)
"""A scale of its own for each head, and never a bias."""


def without_norm_biases(block: Block) -> Block:
    """For LayerNorms that have only a scale: the tensors of RMSNorm, but not a choice of `norm`."""
    return using(block, norm=lambda v: "rms")

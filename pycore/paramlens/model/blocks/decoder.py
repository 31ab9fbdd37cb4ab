"""The usual decoder: embeddings, layers of attention and feed-forward, and a final norm."""

from .attention import ATTENTION
from .compose import Block, group, layers, norm
from .embeddings import EMBEDDINGS
from .feed_forward import FEED_FORWARD

ATTENTION_NORM = norm("attention_norm", "Before attention")
FFN_NORM = norm("ffn_norm", "Before feed-forward")
NORMS = group(ATTENTION_NORM, FFN_NORM)
NORMS_AFTER = group(
    norm("attention_output_norm", "After attention"), norm("ffn_output_norm", "After feed-forward")
)
FINAL_NORM = norm("final_norm", "Final")


def stack(*blocks: Block) -> Block:
    """A decoder whose layers differ: each block is a `layers(...)` with its own count."""
    return group(EMBEDDINGS, *blocks, FINAL_NORM)


def decoder(attention: Block = ATTENTION, ffn: Block = FEED_FORWARD, norms: Block = NORMS) -> Block:
    """A decoder whose layers are all alike."""
    return stack(layers(attention, ffn, norms))

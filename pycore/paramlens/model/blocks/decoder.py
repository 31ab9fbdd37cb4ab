"""What surrounds a decoder's layers, and the norms inside them."""

from .. import fields as f
from ..expressions import Amount
from ..layers import Block
from .compose import as_input, group, norm, norm_after, norm_before, weights, when


def token_table(width: Amount = f.width, rows: Amount = f.vocab) -> Block:
    return as_input(weights("embedding.tokens", "Token table", "token_embedding", rows, width))


def position_table(rows: Amount = f.context, width: Amount = f.width) -> Block:
    table = weights("embedding.positions", "Position table", "position_embedding", rows, width)
    return as_input(when(f.positions.equals("learned"), table))


ATTENTION_NORM = norm_before("attention", "attention_norm", "Before attention")
FFN_NORM = norm_before("ffn", "ffn_norm", "Before feed-forward")
NORMS = group(ATTENTION_NORM, FFN_NORM)
ATTENTION_OUTPUT_NORM = norm_after("attention", "attention_output_norm", "After attention")
FFN_OUTPUT_NORM = norm_after("ffn", "ffn_output_norm", "After feed-forward")
NORMS_AFTER = group(ATTENTION_OUTPUT_NORM, FFN_OUTPUT_NORM)
SANDWICH_NORMS = group(NORMS, NORMS_AFTER)
PARALLEL_NORM = norm_before("leading", "input_norm", "Before attention and feed-forward")
"""The only norm of a layer that runs its two halves side by side."""
HYBRID_NORMS = group(norm_before("leading", "mixer_norm", "Before attention or mixer"), FFN_NORM)
FINAL_NORM = norm("final_norm", "Final")


def stack(*blocks: Block) -> Block:
    """Embeddings, then the blocks, each of which is a `layers(...)`, and a final norm."""
    return group(token_table(), position_table(), *blocks, FINAL_NORM)

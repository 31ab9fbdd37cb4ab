"""Llama, from whose keys most other decoders start."""

from ..model.blocks.attention import ONE_PER_HEAD, WIDTH_OVER_HEADS
from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import Flag, Size

FIELDS = {
    "vocab": Size("vocab_size", 32_000),
    "context": Size("max_position_embeddings", 2048),
    "width": Size("hidden_size", 4096),
    "layers": Size("num_hidden_layers", 32),
    "heads": Size("num_attention_heads", 32),
    "kv_heads": Size("num_key_value_heads", ONE_PER_HEAD),
    "head_dim": Size("head_dim", WIDTH_OVER_HEADS),
    "ffn": Size("intermediate_size", 11_008),
    "tied": Flag("tie_word_embeddings", False),
    "qkv_bias": Flag("attention_bias", False),
    "output_bias": Flag("attention_bias", False),
    "ffn_bias": Flag("mlp_bias", False),
    "gated": 1,
    "positions": "rotary",
    "norm": "rms",
    "rounds_head_size": 1,
}
WHOLE_HEADS = {"rounds_head_size": 0}
"""For the few types, Llama itself among them, that refuse heads that do not divide the width."""
NO_BIASES = {"qkv_bias": 0, "output_bias": 0, "ffn_bias": 0}

FAMILY = Family(
    "llama",
    "Llama",
    FIELDS | WHOLE_HEADS,
    decoder(),
    decoder_classes("Llama", "sequence", "token", "answers"),
)

"""What several tests share: Llama 3 8B's sizes, in our own words, and samples of the types."""

import json
from zlib import crc32

import pytest

LLAMA = {
    "model_type": "llama",
    "architectures": ["LlamaForCausalLM"],
    "vocab_size": 128256,
    "max_position_embeddings": 8192,
    "hidden_size": 4096,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "intermediate_size": 14336,
    "tie_word_embeddings": False,
    "head_dim": None,
}
LLAMA_TEXT = json.dumps(LLAMA, indent=2)
LLAMA_TOTAL = 8_030_261_248


def one_in(step, names):
    """A fixed sample. A name's place in it does not change when others are added."""
    return [name for name in names if crc32(name.encode()) % step == 0]


def rest_in_full(step, names):
    """Parameters for a test that the plain run gives only a sample."""
    return [pytest.param(n, marks=() if one_in(step, [n]) else pytest.mark.full) for n in names]

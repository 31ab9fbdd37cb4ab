"""Torch models with the tensors of nanoGPT and of the GPT in Raschka's book.

nanoGPT (model.py): one `bias` for every linear map and LayerNorm, and a tied head without one.
Raschka (ch04, gpt.py): `qkv_bias` for three maps, biases elsewhere, an untied head without one.
Both learn positions, and have an FFN of 4 × width and a final norm.
"""

from torch import nn


def _gpt(vocab, context, width, layers, heads, qkv_bias, bias, tied):
    assert width % heads == 0
    tokens, head = nn.Embedding(vocab, width), nn.Linear(width, vocab, bias=False)
    if tied:
        head.weight = tokens.weight
    modules = [tokens, nn.Embedding(context, width), nn.LayerNorm(width, bias=bias), head]
    for _ in range(layers):
        modules += [nn.LayerNorm(width, bias=bias) for _ in range(2)]
        modules += [nn.Linear(width, width, bias=has) for has in (*[qkv_bias] * 3, bias)]
        modules += [nn.Linear(width, 4 * width, bias=bias), nn.Linear(4 * width, width, bias=bias)]
    return nn.ModuleList(modules)


def nanogpt_config(block_size, vocab_size, n_layer, n_head, n_embd, bias, dropout=0.0):
    return vocab_size, block_size, n_embd, n_layer, n_head, bias, bias, True


def nanogpt(config):
    return _gpt(*config)


def raschka(cfg):
    assert 0 <= cfg["drop_rate"] < 1
    sizes = (cfg[key] for key in ("vocab_size", "context_length", "emb_dim", "n_layers", "n_heads"))
    return _gpt(*sizes, cfg["qkv_bias"], True, False)

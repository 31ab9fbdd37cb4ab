"""DeepSeek's latent attention: queries, keys and values are expanded from narrow latents.

Reads width, heads, q_rank, kv_rank, plain_dim, rotary_dim, value_dim, qkv_bias and output_bias.
A head's query and key are plain_dim numbers without position and rotary_dim numbers with it.
"""

from ..config import Config
from ..fields import Read
from ..settings import MILLION
from ..values import Values
from .compose import Amount, Block, group, linear, norm, when


def query_rank(default: int, optional: bool = True) -> Read:
    """A config says "no latent" with null. To transformers, 0 would mean no queries at all."""

    def read(config: Config) -> int:
        if optional and config.find("q_lora_rank") and config.get("q_lora_rank") is None:
            return 0
        return config.size("q_lora_rank", default, high=MILLION)

    return Read(read)


def query_source(v: Values) -> int:
    """The size of what queries are made from."""
    return int(v["q_rank"] or v["width"])


def latent_queries(size: Amount, bias: Amount = False) -> Block:
    latent = group(
        linear("attention.query_latent", "Query latent", "attention", "width", "q_rank", bias),
        norm("attention.query_latent_norm", "On the query latent", "q_rank"),
    )
    return group(
        when("q_rank", latent), linear("attention.query", "Query", "attention", query_source, size)
    )


LATENT_ATTENTION = group(
    latent_queries(lambda v: v["heads"] * (v["plain_dim"] + v["rotary_dim"]), "qkv_bias"),
    linear(
        "attention.kv_latent",
        "Key-value latent",
        "attention",
        "width",
        lambda v: v["kv_rank"] + v["rotary_dim"],  # All heads share the keys' rotary part.
        "qkv_bias",
    ),
    norm("attention.kv_latent_norm", "On the key-value latent", "kv_rank"),
    linear(
        "attention.key_value",
        "Key and value",
        "attention",
        "kv_rank",
        lambda v: v["heads"] * (v["plain_dim"] + v["value_dim"]),
    ),
    linear(
        "attention.output",
        "Output",
        "attention",
        lambda v: v["heads"] * v["value_dim"],
        "width",
        "output_bias",
    ),
)

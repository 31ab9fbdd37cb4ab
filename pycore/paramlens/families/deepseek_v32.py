"""DeepSeek-V3 with an indexer, which picks the tokens that attention will look at."""

from ..model import fields as f
from ..model.blocks.attention import LATENT_ATTENTION, attends
from ..model.blocks.compose import group, linear, norm
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.config import Config
from ..model.readers import Read, Size
from ._deepseek import (
    FIRST_DENSE,
    INDEXER_FIELDS,
    INDEXER_QUERIES,
    index_dim,
    index_heads,
    needs_query_latent,
)
from .deepseek_v3 import deepseek_v3

_EXPERTS = ("num_local_experts", "num_experts", "n_routed_experts")


def _experts(config: Config) -> object:
    """A null num_experts is passed over."""
    names = _EXPERTS[::2] if config.get("num_experts") is None else _EXPERTS
    return Size(names).read(config, f.experts)


INDEXER = group(
    INDEXER_QUERIES,
    linear("indexer.key", "Indexer: key", "attention", f.width, index_dim),
    norm("indexer.key_norm", "Indexer: on keys", index_dim, "layer", of="attention"),
    attends("indexer", index_dim, index_heads * (index_dim + 1)),  # One more mixes the heads.
)

deepseek_v32 = deepseek_v3.derive(
    "deepseek_v32",
    "DeepSeek-V3.2",
    fields={
        **listed_ffn_kinds(FIRST_DENSE),
        **INDEXER_FIELDS,
        f.ffn_bias: 0,
        f.experts: Read(_experts, _EXPERTS),
    },
    attention=group(LATENT_ATTENTION, INDEXER),
    constraints=needs_query_latent,
    published=deepseek_v3.published,
)

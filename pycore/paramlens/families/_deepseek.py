"""DeepSeek's keys for latent attention, experts and indexers, which many others took up."""

from ..model.blocks.compose import group, linear
from ..model.blocks.expert_layers import AFTER_DENSE_LAYERS
from ..model.blocks.experts import EXPERTS, SHARED_EXPERTS
from ..model.blocks.latent_attention import query_rank, query_source
from ..model.family import AtMost
from ..model.fields import Size, omit
from . import llama

LATENT_FIELDS = omit(llama.FIELDS, "kv_heads", "head_dim") | {
    "q_rank": query_rank(1536),
    "kv_rank": Size("kv_lora_rank", 512),
    "plain_dim": Size("qk_nope_head_dim", 128, low=0),
    "rotary_dim": Size("qk_rope_head_dim", 64, low=0),
    "value_dim": Size("v_head_dim", 128),
}
FIRST_DENSE = Size("first_k_dense_replace", 3)
EXPERT_FIELDS = {
    "experts": Size(("num_local_experts", "n_routed_experts"), 256),
    "experts_per_token": Size("num_experts_per_tok", 8),
    "expert_ffn": Size("moe_intermediate_size", 2048),
    "shared_experts": Size("n_shared_experts", 1),
    "dense_layers": FIRST_DENSE,
    "expert_layers": AFTER_DENSE_LAYERS,
}
ROUTED_AND_SHARED = group(EXPERTS, SHARED_EXPERTS)
RULES = (AtMost("experts_per_token", "experts"),)
"""Latent heads have sizes of their own, so they need not divide the width."""

INDEXER_FIELDS = {
    "index_heads": Size("index_n_heads", 64),
    "index_dim": Size("index_head_dim", 128),
}
INDEXER_QUERIES = group(
    linear(
        "indexer.query",
        "Indexer: query",
        "attention",
        query_source,
        lambda v: v["index_heads"] * v["index_dim"],
    ),
    linear("indexer.mix", "Indexer: head mixing", "attention", "width", "index_heads"),
)

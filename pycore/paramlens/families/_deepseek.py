"""DeepSeek's keys for latent attention, experts and indexers, which many others took up."""

from ..model import fields as f
from ..model.blocks.attention import LATENT_ATTENTION, QUERY_SOURCE
from ..model.blocks.compose import group, linear
from ..model.blocks.feed_forward import AFTER_DENSE_LAYERS, EXPERTS, SHARED_EXPERTS
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Field
from ..model.family import Family
from ..model.readers import Fields, Lazy, Read, Size
from ..model.settings import MILLION
from ._decoders import decoder


def query_rank(optional: bool = True) -> Read:
    """A config says "no latent" with null. To transformers, 0 would mean no queries at all."""

    def read(config: Config) -> int:
        if optional and config.is_null("q_lora_rank"):
            return 0
        return config.size("q_lora_rank", high=MILLION)

    return Read(read)


latent_decoder = decoder.changed(
    without=[f.kv_heads, f.head_dim],
    fields={
        f.q_rank: query_rank(),
        f.kv_rank: Size("kv_lora_rank"),
        f.nope_dim: Size("qk_nope_head_dim", low=0),
        f.rope_dim: Size("qk_rope_head_dim", low=0),
        f.value_dim: Size("v_head_dim"),
    },
    attention=LATENT_ATTENTION,
)
FIRST_DENSE = Size("first_k_dense_replace")
EXPERT_FIELDS: Fields = {
    f.experts: Size("n_routed_experts"),
    f.experts_per_token: Size("num_experts_per_tok"),
    f.expert_ffn: Size("moe_intermediate_size"),
    f.shared_experts: Size("n_shared_experts"),
    f.dense_layers: FIRST_DENSE,
    f.expert_layers: AFTER_DENSE_LAYERS,
}
RANKS_GROUPS_BY_BEST_TWO: Fields = {f.fewest_experts: 2}
ROUTED_AND_SHARED = group(EXPERTS, SHARED_EXPERTS)

index_heads, index_dim = Field[int]("index_heads"), Field[int]("index_dim")
INDEXER_FIELDS: Fields = {
    index_heads: Size("index_n_heads"),
    index_dim: Size("index_head_dim"),
    f.top_k: Lazy(lambda config: config.size("index_topk")),
    f.q_rank: query_rank(optional=False),
}
INDEXER_QUERIES = group(
    linear("indexer.query", "Indexer: query", "attention", QUERY_SOURCE, index_heads * index_dim),
    linear("indexer.mix", "Indexer: head mixing", "attention", f.width, index_heads),
)


def with_one_expert_count(family: Family, config: Config) -> Family:
    """For a type with two aliases of the key: transformers would take whichever comes last."""
    counts = {str(config.data.get(name)) for name in ("num_experts", "num_local_experts")}
    if len(counts - {"None"}) > 1:
        config.reject("num_experts", "must agree with num_local_experts")
    return family


def needs_query_latent(draft: Draft) -> Constraints:
    if not draft.values[f.q_rank]:
        yield Constraint(f.q_rank, "its indexer reads the query latent", draft.before[f.q_rank])

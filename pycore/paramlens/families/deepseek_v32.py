"""DeepSeek-V3 with an indexer, which picks the tokens that attention will look at."""

from ..model.blocks.compose import group, linear, norm
from ..model.blocks.expert_layers import listed_ffn_kinds, mixture
from ..model.blocks.heads import decoder_classes
from ..model.blocks.latent_attention import LATENT_ATTENTION, query_rank
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Read, Size, with_defaults
from . import deepseek_v3
from ._deepseek import FIRST_DENSE, INDEXER_FIELDS, INDEXER_QUERIES, ROUTED_AND_SHARED, RULES


def _experts(config: Config) -> object:
    legacy = () if config.get("num_experts") is None else ("num_experts",)
    return Size(("num_local_experts", *legacy, "n_routed_experts"), 256).read(config, "experts")


FIELDS = with_defaults(deepseek_v3.FIELDS, context=163_840) | {
    **listed_ffn_kinds(61, FIRST_DENSE),
    **INDEXER_FIELDS,
    "q_rank": query_rank(1536, optional=False),
    "experts": Read(_experts),
}
INDEXER = group(
    INDEXER_QUERIES,
    linear("indexer.key", "Indexer: key", "attention", "width", "index_dim"),
    norm("indexer.key_norm", "Indexer: on keys", "index_dim", kind="layer"),
)

FAMILY = Family(
    "deepseek_v32",
    "DeepSeek-V3.2",
    FIELDS,
    mixture(group(LATENT_ATTENTION, INDEXER), ROUTED_AND_SHARED),
    decoder_classes("DeepseekV32"),
    RULES,
)

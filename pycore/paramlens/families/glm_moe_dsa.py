"""DeepSeek-V3.2's design, in which a layer may reuse the choices of an earlier indexer."""

from ..model.blocks.compose import layers
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.expert_layers import dense_or_experts, listed_ffn_kinds
from ..model.blocks.heads import decoder_classes
from ..model.blocks.latent_attention import LATENT_ATTENTION, query_rank
from ..model.blocks.layer_lists import each_layer
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Read, with_defaults
from ..model.pattern import Pattern
from ..model.values import Follows
from . import deepseek_v32
from ._deepseek import FIRST_DENSE, ROUTED_AND_SHARED, RULES

_DEPTH = 78
_KINDS = {"F": "full", "S": "shared"}


def _indexer_layers(config: Config) -> Follows:
    name = "index_topk_pattern" if config.get("indexer_types") is None else "indexer_types"
    given = config.get(name)
    if given is None:
        first = config.size("index_skip_topk_offset", 2, low=0)
        step = config.size("index_topk_freq", 1, low=0) or 1
        return Follows(lambda v: min(v["layers"], first) + max(v["layers"] - first, 0) // step)
    if name == "index_topk_pattern" and isinstance(given, str):
        if not set(given) <= _KINDS.keys():
            config.reject(name, "may only hold F and S")
        kinds: list[str] | None = [_KINDS[letter] for letter in given]
    else:
        kinds = config.texts(name, _KINDS.values())
    pattern = Pattern.of(each_layer(config, name, kinds, _DEPTH) or ["full"])
    return Follows(lambda v: pattern.among(v["layers"], "full"))


FIELDS = with_defaults(
    deepseek_v32.FIELDS,
    vocab=154_880,
    context=202_752,
    width=6144,
    heads=64,
    ffn=12_288,
    plain_dim=192,
    value_dim=256,
    index_heads=32,
) | {
    **listed_ffn_kinds(_DEPTH, FIRST_DENSE),
    "q_rank": query_rank(2048, optional=False),
    "indexer_layers": Read(_indexer_layers),
}

FAMILY = Family(
    "glm_moe_dsa",
    "GLM-5",
    FIELDS,
    stack(
        layers(LATENT_ATTENTION),
        layers(deepseek_v32.INDEXER, count="indexer_layers"),
        dense_or_experts(ROUTED_AND_SHARED),
        layers(NORMS),
    ),
    decoder_classes("GlmMoeDsa"),
    RULES,
)

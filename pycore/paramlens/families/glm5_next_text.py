"""GLM-5 Next's language model: delta-rule mixers, with indexed attention in every fourth layer."""

from ..model import fields as f
from ..model.blocks.attention import LATENT_ATTENTION, attends
from ..model.blocks.compose import group, linear, norm, only_in, state, weights
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.blocks.mixers import ATTENDS, KINDS, delta_attention
from ..model.expressions import Field
from ..model.patterns import every
from ..model.readers import Size
from ._deepseek import INDEXER_QUERIES, index_dim, index_heads
from ._layer_kinds import FULL_OR_INDEXED, layers_of_kind
from .deepseek_v3 import deepseek_v3
from .deepseek_v4 import HYPER_CONNECTIONS, streams
from .glm_moe_dsa import glm_moe_dsa, indexer_layers
from .kimi_linear import MIXER_SIZES, NESTED

_KINDS = KINDS | dict.fromkeys(FULL_OR_INDEXED, ATTENDS)
_pool = Field[int]("index_pool")


_INDEXER = group(
    INDEXER_QUERIES,
    linear("indexer.key", "Indexer: key", "attention", f.width, index_dim),
    norm("indexer.key_norm", "Indexer: on keys", index_dim, "layer", of="attention"),
    linear("compressor.gate", "Indexer: pooling gate", "attention", f.width, index_dim),
    weights("compressor.position_bias", "Indexer: position bias", "attention", _pool, index_dim),
    attends("indexer", index_dim, index_heads * (index_dim + 1), tokens_per_entry=_pool),
    state("compressor", 2 * _pool * index_dim),
)

glm5_next_text = glm_moe_dsa.derive(
    "glm5_next_text",
    "GLM-5 Next",
    fields={
        **listed_ffn_kinds(3),
        **MIXER_SIZES,
        f.experts: deepseek_v3.fields[f.experts],
        f.attention_layers: layers_of_kind(ATTENDS, _KINDS, lambda config: every(4)),
        f.positions: "none",
        _pool: Size("index_kpool"),
        streams: Size("hc_mult"),
    },
    attention=group(LATENT_ATTENTION, only_in(indexer_layers, _INDEXER)),
    mixer=delta_attention(low_rank=True),
    norms=group(HYBRID_NORMS, HYPER_CONNECTIONS),
    write=lambda draft: draft.text.update({NESTED: None} if NESTED in draft.text else {}),
)

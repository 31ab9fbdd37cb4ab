"""GLM-5 Next's language model: delta-rule mixers, with indexed attention in every fourth layer."""

from ..model import fields as f
from ..model.blocks.attention import LATENT_ATTENTION, attends
from ..model.blocks.compose import group, linear, norm, only_in, state, weights
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.blocks.mixers import (
    ATTENDS,
    KINDS,
    convolution,
    mixer_norm,
    mixer_output,
    mixer_projection,
    mixer_weights,
)
from ..model.config import Config
from ..model.expressions import Expr, Field
from ..model.patterns import every, layers_where, listed_kinds
from ..model.readers import Read, Size, Under
from ._deepseek import INDEXER_QUERIES, index_dim, index_heads
from ._layer_kinds import FULL_OR_INDEXED
from .deepseek_v3 import deepseek_v3
from .deepseek_v4 import HYPER_CONNECTIONS, streams
from .glm_moe_dsa import glm_moe_dsa, indexer_layers

_OLDER = "linear_attn_config"
_MIXER_KEYS = {
    f.ssm_heads: ("linear_num_heads", "num_heads"),
    f.ssm_head_dim: ("linear_head_dim", "head_dim"),
    f.conv: ("linear_conv_kernel_dim", "short_conv_kernel_size"),
}
_KINDS = KINDS | dict.fromkeys(FULL_OR_INDEXED, ATTENDS)
_pool = Field[int]("index_pool")


def _attention_layers(config: Config) -> Expr[int]:
    pattern = listed_kinds(config, "layer_types", _KINDS)
    return pattern.layers(ATTENDS) if pattern else layers_where(every(4))


def _mixer_size(field: Field[int]) -> Read:
    """The publisher's nested key wins."""
    name, older = _MIXER_KEYS[field]

    def read(config: Config) -> object:
        is_nested = config.section(_OLDER).find(older)
        return (Under(_OLDER, Size(older)) if is_nested else Size(name)).read(config, field)

    return Read(read, name)


_VALUES = f.ssm_heads * f.ssm_head_dim
_MIXER = group(
    mixer_projection("qkv", "Query, key and value", f.width, 3 * _VALUES),
    convolution(3 * _VALUES, bias=False),
    mixer_projection("step_latent", "Step size latent", f.width, f.ssm_head_dim),
    mixer_projection("step", "Step size", f.ssm_head_dim, _VALUES, bias=True),
    mixer_weights("decay", "Decay rates", f.ssm_heads),
    mixer_projection("write", "Write strength", f.width, f.ssm_heads),
    mixer_projection("gate_latent", "Output gate latent", f.width, f.ssm_head_dim),
    mixer_projection("gate", "Output gate", f.ssm_head_dim, _VALUES),
    mixer_norm(f.ssm_head_dim),
    mixer_output(_VALUES),
    state("recurrent", _VALUES * f.ssm_head_dim),
)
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
        **{field: _mixer_size(field) for field in _MIXER_KEYS},
        f.experts: deepseek_v3.fields[f.experts],
        f.attention_layers: Read(_attention_layers),
        f.positions: "none",
        _pool: Size("index_kpool"),
        streams: Size("hc_mult"),
    },
    attention=group(LATENT_ATTENTION, only_in(indexer_layers, _INDEXER)),
    mixer=_MIXER,
    norms=group(HYBRID_NORMS, HYPER_CONNECTIONS),
    write=lambda draft: draft.text.update({_OLDER: None} if _OLDER in draft.text else {}),
)

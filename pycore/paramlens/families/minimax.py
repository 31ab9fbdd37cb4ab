"""MiniMax-Text-01 and M1: experts, with lightning attention in most layers."""

from ..model import fields as f
from ..model.blocks.attention import QUERY_SIZE
from ..model.blocks.compose import group, state
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.mixers import ATTENDS, KINDS, mixer_norm, mixer_output, mixer_projection
from ..model.config import Config, refuse
from ..model.patterns import LayerRule, every
from ..model.windows import Window
from ._decoders import mixture
from ._layer_kinds import layers_of_kind


def _unlisted_attention(config: Config) -> LayerRule:
    if config.get("attn_type_list"):
        refuse("transformers' minimax ignores attn_type_list. List the layers as layer_types.")
    return every(2, 0)


_LIGHTNING_ATTENTION = group(
    mixer_projection("qkv", "Query, key and value", f.width, 3 * QUERY_SIZE),
    mixer_projection("gate", "Output gate", f.width, QUERY_SIZE),
    mixer_norm(QUERY_SIZE),
    mixer_output(QUERY_SIZE),
    state("recurrent", QUERY_SIZE * f.head_dim),
)

minimax = mixture.derive(
    "minimax",
    "MiniMax-Text-01",
    fields={f.attention_layers: layers_of_kind(ATTENDS, KINDS, _unlisted_attention)},
    mixer=_LIGHTNING_ATTENTION,
    norms=HYBRID_NORMS,
    window=Window(),
)

"""Hy4: GLM-5's design with gated attention, sinks, and several residual streams."""

from ..model import fields as f
from ..model.blocks.attention import SINKS, output_gate
from ..model.blocks.compose import group
from ..model.blocks.decoder import NORMS
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.config import Config
from ..model.expressions import Expr
from ..model.patterns import every, first, layers_where
from ..model.readers import Read, Size
from .deepseek_v3 import deepseek_v3
from .deepseek_v4 import FINAL_CONNECTION, hyper_connections, streams
from .glm_moe_dsa import glm_moe_dsa, indexer_layers, read_indexer_layers


def _indexer_layers(config: Config) -> Expr[int]:
    """Unless listed: the first layer, and every fourth from the second."""
    if config.get("indexer_types") is None:
        return layers_where(lambda depth: first(min(depth, 1)) | every(4, 1)(depth))
    return read_indexer_layers(config)


hy_v4 = glm_moe_dsa.derive(
    "hy_v4",
    "Hy4",
    fields={
        **listed_ffn_kinds(1),
        f.experts: deepseek_v3.fields[f.experts],
        indexer_layers: Read(_indexer_layers),
        streams: Size("hc_mult"),
    },
    attention=group(glm_moe_dsa.attention, output_gate(f.heads * f.value_dim), SINKS),
    norms=group(NORMS, hyper_connections(2 * streams, 2)),
    towers=FINAL_CONNECTION,
)

"""Qwen3.5's language model: gated delta nets, with gated attention in every fourth layer."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS, output_gate
from ..model.blocks.compose import group
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.mixers import ATTENDS, GATED_DELTA_NET, KINDS
from ..model.config import Config
from ..model.expressions import Expr
from ..model.patterns import every, layers_where, listed_kinds
from ..model.readers import Read, Size
from ._decoders import decoder


def _attention_layers(config: Config) -> Expr[int]:
    if pattern := listed_kinds(config, "layer_types", KINDS):
        return pattern.layers(ATTENDS)
    return layers_where(every(config.size("full_attention_interval", 4)))


qwen3_5_text = decoder.derive(
    "qwen3_5_text",
    "Qwen3.5",
    fields={
        f.conv: Size("linear_conv_kernel_dim"),
        f.state: Size("linear_key_head_dim"),
        f.ssm_heads: Size("linear_num_value_heads"),
        f.ssm_head_dim: Size("linear_value_head_dim"),
        f.mixer_key_heads: Size("linear_num_key_heads"),
        f.attention_layers: Read(_attention_layers),
        f.mrope_section: (11, 11, 10),
    },
    attention=group(ATTENTION, output_gate(bias=f.qkv_bias), HEAD_NORMS),
    mixer=GATED_DELTA_NET,
    norms=HYBRID_NORMS,
    class_aliases={"Qwen3_5ForTokenClassification": "ForTokenClassification"},
)

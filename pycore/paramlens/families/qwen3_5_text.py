"""Qwen3.5's language model: gated delta nets, with gated attention in every fourth layer."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS, output_gate
from ..model.blocks.compose import group
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.mixers import ATTENDS, GATED_DELTA_NET, KINDS
from ..model.config import Config
from ..model.patterns import LayerRule, every
from ..model.readers import Size
from ._decoders import decoder
from ._layer_kinds import layers_of_kind


def full_attention_interval(config: Config) -> LayerRule:
    return every(config.size("full_attention_interval", 4))


qwen3_5_text = decoder.derive(
    "qwen3_5_text",
    "Qwen3.5",
    fields={
        f.conv: Size("linear_conv_kernel_dim"),
        f.state: Size("linear_key_head_dim"),
        f.ssm_heads: Size("linear_num_value_heads"),
        f.ssm_head_dim: Size("linear_value_head_dim"),
        f.mixer_key_heads: Size("linear_num_key_heads"),
        f.attention_layers: layers_of_kind(ATTENDS, KINDS, full_attention_interval),
        f.mrope_section: (11, 11, 10),
    },
    attention=group(ATTENTION, output_gate(bias=f.qkv_bias), HEAD_NORMS),
    mixer=GATED_DELTA_NET,
    norms=HYBRID_NORMS,
    class_aliases={"Qwen3_5ForTokenClassification": "ForTokenClassification"},
)

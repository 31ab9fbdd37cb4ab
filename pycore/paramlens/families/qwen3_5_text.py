"""Qwen3.5's language model: gated delta nets, with gated attention in every fourth layer."""

from ..model.blocks import attention, heads
from ..model.blocks.compose import group, layers, linear
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.hybrid import ATTENDS, hybrid, listed_kinds
from ..model.blocks.layer_lists import depth_of
from ..model.blocks.mixers import GATED_DELTA_NET
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Read, Size, with_defaults
from ..model.values import Follows
from . import llama


def depth_fields(default: int) -> dict[str, object]:
    """How many layers there are, and how many of them attend."""
    depth = Size("num_hidden_layers", default)

    def attention_layers(config: Config) -> Follows:
        if pattern := listed_kinds(config, "layer_types", depth_of(config, default)):
            return Follows(lambda v: pattern.among(v["layers"], ATTENDS))
        interval = config.size("full_attention_interval", 4)
        return Follows(lambda v: v["layers"] // interval)

    return {"layers": depth, "attention_layers": Read(attention_layers)}


FIELDS = with_defaults(
    llama.FIELDS, vocab=248_320, context=32_768, heads=16, kv_heads=4, head_dim=256, ffn=12_288
) | {
    "ffn_bias": 0,
    "conv": Size("linear_conv_kernel_dim", 4),
    "state": Size("linear_key_head_dim", 128),
    "ssm_heads": Size("linear_num_value_heads", 32),
    "ssm_head_dim": Size("linear_value_head_dim", 128),
    "mixer_key_heads": Size("linear_num_key_heads", 16),
    **depth_fields(32),
}
GATED_ATTENTION = group(
    attention.ATTENTION,
    linear("attention.gate", "Output gate", "attention", "width", attention.query_size, "qkv_bias"),
    attention.HEAD_NORMS,
)

FAMILY = Family(
    "qwen3_5_text",
    "Qwen3.5",
    FIELDS,
    hybrid(GATED_ATTENTION, GATED_DELTA_NET, layers(FEED_FORWARD)),
    {
        "Qwen3_5ForCausalLM": heads.LANGUAGE_MODEL,
        "Qwen3_5TextModel": heads.NO_HEAD,
        "Qwen3_5TextForSequenceClassification": heads.SEQUENCE_CLASSIFIER,
        "Qwen3_5ForTokenClassification": heads.TOKEN_CLASSIFIER,
    },
)

from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group, when
from ..model.blocks.expert_layers import mixture
from ..model.blocks.heads import decoder_classes
from ..model.family import Divides, Family
from ..model.fields import Flag, with_defaults
from . import llama
from ._deepseek import EXPERT_FIELDS, ROUTED_AND_SHARED, RULES

FIELDS = with_defaults(
    {**llama.FIELDS, **EXPERT_FIELDS},
    vocab=151_552,
    context=131_072,
    layers=46,
    heads=96,
    kv_heads=8,
    ffn=10_944,
    experts=128,
    expert_ffn=1408,
    dense_layers=1,
) | {"output_bias": 0, "ffn_bias": 0, "head_norms": Flag("use_qk_norm", False)}

FAMILY = Family(
    "glm4_moe",
    "GLM-4 MoE",
    FIELDS,
    mixture(group(ATTENTION, when("head_norms", HEAD_NORMS)), ROUTED_AND_SHARED),
    decoder_classes("Glm4Moe"),
    # Even its default heads do not divide its width: the head size is rounded down.
    (*RULES, Divides("kv_heads", "heads", tolerated=True)),
)

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group, when
from ..model.family import EXPERTS_RULE, KV_HEADS_RULE, Published
from ..model.readers import Flag
from ._decoders import decoder
from ._deepseek import EXPERT_FIELDS, RANKS_GROUPS_BY_BEST_TWO, ROUTED_AND_SHARED

glm4_moe = decoder.derive(
    "glm4_moe",
    "GLM-4 MoE",
    fields={
        **EXPERT_FIELDS,
        **RANKS_GROUPS_BY_BEST_TWO,
        f.output_bias: 0,
        f.qk_norm: Flag("use_qk_norm"),
    },
    attention=group(ATTENTION, when(f.qk_norm, HEAD_NORMS)),
    experts=ROUTED_AND_SHARED,
    # Even its default heads do not divide its width: the head size is rounded down.
    rules=(EXPERTS_RULE, KV_HEADS_RULE),
    published=Published(prediction_layers_copy_tables=True),
)

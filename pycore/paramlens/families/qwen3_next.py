from ..model.blocks.expert_layers import dense_or_experts, every_sparse_step
from ..model.blocks.heads import decoder_classes
from ..model.blocks.hybrid import hybrid
from ..model.blocks.mixers import GATED_DELTA_NET
from ..model.family import Family
from ..model.fields import Size, with_defaults
from . import qwen3_5_moe_text as moe
from .qwen3_5_text import GATED_ATTENTION, depth_fields

_DEPTH = 48

FIELDS = with_defaults(moe.FIELDS, vocab=151_936, experts=512, experts_per_token=10) | {
    **depth_fields(_DEPTH),
    "ffn": Size("intermediate_size", 5632),
    "expert_layers": every_sparse_step(_DEPTH),
}

FAMILY = Family(
    "qwen3_next",
    "Qwen3-Next",
    FIELDS,
    hybrid(GATED_ATTENTION, GATED_DELTA_NET, dense_or_experts(moe.MIXTURE)),
    decoder_classes("Qwen3Next", "sequence", "token", "answers"),
)

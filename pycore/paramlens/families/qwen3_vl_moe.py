from ..model.fields import with_defaults
from . import qwen3_moe
from .qwen3_vl import VISION

_FIELDS = with_defaults(
    qwen3_moe.FAMILY.fields,
    context=128_000,
    heads=16,
    kv_heads=16,
    ffn=5632,
    experts=60,
    experts_per_token=4,
    expert_ffn=1408,
)

FAMILY = VISION.beside(
    qwen3_moe.FAMILY._replace(fields=_FIELDS), "qwen3_vl_moe", "Qwen3-VL MoE", "Qwen3VLMoe"
)

from ..model import fields as f
from ..model.blocks.feed_forward import EVERY_SPARSE_STEP
from ..model.readers import Size
from .qwen3_5_moe_text import qwen3_5_moe_text

qwen3_next = qwen3_5_moe_text.derive(
    "qwen3_next",
    "Qwen3-Next",
    fields={f.ffn: Size("intermediate_size"), f.expert_layers: EVERY_SPARSE_STEP},
    without=[f.mrope_section],
)

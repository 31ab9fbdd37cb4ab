from ..model.blocks.feed_forward import FEED_FORWARD
from ._qwen4 import FIELDS, body, indexer_fits
from .qwen3_5_text import qwen3_5_text

qwen4_text = qwen3_5_text.derive(
    "qwen4_text", "Qwen4", fields=FIELDS, body=body("ffn", FEED_FORWARD), constraints=indexer_fits
)

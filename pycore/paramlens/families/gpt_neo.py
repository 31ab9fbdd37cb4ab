from ..model.blocks.decoder import decoder
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.family import Family
from ..model.fields import Size
from . import _gpt

FIELDS = _gpt.FIELDS | {
    "context": Size("max_position_embeddings", 2048),
    "width": Size("hidden_size", 2048),
    "layers": Size(("num_hidden_layers", "num_layers"), 24),
    "heads": Size(("num_attention_heads", "num_heads"), 16),
    "ffn": Size("intermediate_size", FOUR_TIMES_WIDTH),
    "qkv_bias": 0,
}

FAMILY = Family("gpt_neo", "GPT-Neo", FIELDS, decoder(), _gpt.classes("GPTNeo"))

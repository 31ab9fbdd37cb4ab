"""GPT-2, and GPT-3, which has the same tensors."""

from ..model.blocks import heads
from ..model.blocks.attention import FUSED_ATTENTION, ONE_PER_HEAD, WIDTH_OVER_HEADS
from ..model.blocks.decoder import decoder
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.family import Family
from ..model.fields import Flag, Size, Unsupported

FIELDS = {
    "vocab": Size("vocab_size", 50_257),
    "context": Size(("max_position_embeddings", "n_positions"), 1024),
    "width": Size(("hidden_size", "n_embd"), 768),
    "layers": Size(("num_hidden_layers", "n_layer"), 12),
    "heads": Size(("num_attention_heads", "n_head"), 12),
    "kv_heads": ONE_PER_HEAD,
    "head_dim": WIDTH_OVER_HEADS,
    "ffn": Size("n_inner", FOUR_TIMES_WIDTH),
    "tied": Flag("tie_word_embeddings", True),
    "qkv_bias": 1,
    "output_bias": 1,
    "ffn_bias": 1,
    "gated": 0,
    "positions": "learned",
    "norm": "layer",
    "cross_attention": Unsupported("add_cross_attention"),
}

FAMILY = Family(
    "gpt2",
    "GPT-2",
    FIELDS,
    decoder(FUSED_ATTENTION),
    {
        "GPT2LMHeadModel": heads.LANGUAGE_MODEL,
        "GPT2Model": heads.NO_HEAD,
        "GPT2ForSequenceClassification": heads.SEQUENCE_CLASSIFIER,
        "GPT2ForTokenClassification": heads.BIASED_CLASSIFIER,
        "GPT2ForQuestionAnswering": heads.ANSWER_SPANS,
    },
)

from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, layers, linear, when
from ..model.blocks.cross_attention import CROSS_NORM_AFTER, cross
from ..model.blocks.towers import ENCODER_STYLE
from ..model.config import Config
from ..model.family import Family, Head
from ..model.fields import Flag, Read, Size
from ._encoder import LAYER, POOLER, embeddings, encoder_classes, masked_tokens


def _relative_positions(config: Config) -> str | None:
    if not config.text("position_embedding_type", "").startswith("relative"):
        return None
    return "Tables of relative positions are left out, since transformers 5 no longer builds them."


FIELDS = ENCODER_STYLE | {
    "vocab": Size("vocab_size", 30_522),
    "context": Size("max_position_embeddings", 512),
    "width": Size("hidden_size", 768),
    "layers": Size("num_hidden_layers", 12),
    "heads": Size("num_attention_heads", 12),
    "ffn": Size("intermediate_size", 3072),
    "tied": Flag("tie_word_embeddings", True),
    "token_types": Size("type_vocab_size", 2, low=0),
    "positions": "learned",
    "note": Read(_relative_positions),
}
MASKED = Head(masked_tokens(), ties=True)
_CROSS = when("cross_attention", group(cross(ATTENTION), CROSS_NORM_AFTER))
_NEXT_SENTENCE = group(POOLER, linear("head.next", "Next sentence", "head", "width", 2, bias=True))

FAMILY = Family(
    "bert",
    "BERT",
    FIELDS | {"cross_attention": Flag("add_cross_attention", False)},
    group(embeddings(), layers(LAYER, _CROSS)),
    {
        **encoder_classes("Bert", MASKED),
        "BertForPreTraining": Head(group(MASKED.block, _NEXT_SENTENCE), ties=True),
        "BertForNextSentencePrediction": Head(_NEXT_SENTENCE),
        "BertLMHeadModel": MASKED,
    },
)

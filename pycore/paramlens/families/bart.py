"""BART. One class has no encoder, so both stacks go with the head."""

from ..model.blocks import heads
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import NOTHING, Block, group, layers, named, norm, using, when
from ..model.blocks.cross_attention import CROSS_NORM_AFTER, cross
from ..model.blocks.embeddings import TOKENS, position_table
from ..model.config import Config
from ..model.family import Family, Head
from ..model.fields import Read, Size, omit, with_defaults
from ..model.values import Follows
from . import bert
from ._encoder import LAYER, POOLED_CLASSIFIER

_FFN, _DECODER_FFN = Size("encoder_ffn_dim", 4096), Size("decoder_ffn_dim", 4096)
_DECODER_LAYERS = Size("decoder_layers", 12)
_SHARED = omit(bert.FIELDS, "token_types")
FIELDS = with_defaults(_SHARED, vocab=50_265, context=1024) | {
    "width": Size(("hidden_size", "d_model"), 1024),
    "layers": Size(("num_hidden_layers", "encoder_layers"), 12),
    "heads": Size(("num_attention_heads", "encoder_attention_heads"), 16),
    "ffn": _FFN,
}


def _decoder_ffn(config: Config) -> int | Follows:
    """Where the two stacks start alike, an edit keeps them so."""
    own = _DECODER_FFN.read(config, "ffn")
    return Follows(lambda v: v["ffn"]) if own == _FFN.read(config, "ffn") else own


def _labels(config: Config) -> object:
    if config.get("id2label") is None:
        return config.size("num_labels", 3, low=0)
    return heads.LABELS["labels"].read(config, "labels")


def _stack(depth: str, cross_attention: Block = NOTHING) -> Block:
    return group(
        position_table(rows=lambda v: v["context"] + 2),
        norm("embedding.norm", "On embeddings"),
        layers(LAYER, cross_attention, count=depth),
    )


_CROSS = group(cross(ATTENTION), CROSS_NORM_AFTER)
# Untied, each stack has a token table of its own, and the shared one is still there.
_OWN_TOKENS = when(lambda v: not v["tied"], TOKENS)
_BOTH = group(
    named("encoder", _OWN_TOKENS, _stack("layers"), label="Encoder"),
    named(
        "decoder",
        _OWN_TOKENS,
        using(_stack("decoder_layers", _CROSS), ffn="decoder_ffn"),
        label="Decoder",
    ),
)


def _after_both(block: Block, **fields: object) -> Head:
    decoder = {"decoder_layers": _DECODER_LAYERS, "decoder_ffn": Read(_decoder_ffn)}
    return Head(group(_BOTH, block), decoder | fields, ties=True)


_DECODER_ALONE = Head(
    group(_stack("layers", _CROSS), heads.output_table()),
    {"layers": _DECODER_LAYERS, "heads": Size("decoder_attention_heads", 16), "ffn": _DECODER_FFN},
    ties=True,
)

FAMILY = Family(
    "bart",
    "BART",
    FIELDS,
    TOKENS,
    {
        "BartForConditionalGeneration": _after_both(heads.output_table()),
        "BartModel": _after_both(NOTHING),
        "BartForSequenceClassification": _after_both(POOLED_CLASSIFIER.block, labels=Read(_labels)),
        "BartForQuestionAnswering": _after_both(heads.ANSWER_SPANS.block),
        "BartForCausalLM": _DECODER_ALONE,
    },
)

"""What BERT's relatives share: norms that come after each block, and heads with a hidden layer."""

from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import Amount, Block, group, linear, norm, weights, when
from ..model.blocks.decoder import NORMS_AFTER
from ..model.blocks.embeddings import position_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import BIASED_CLASSIFIER, LABELS, OUTPUT_BIAS, classifier, output_table
from ..model.family import Head

LAYER = group(ATTENTION, FEED_FORWARD, NORMS_AFTER)


def embeddings(width: Amount = "width") -> Block:
    return group(
        weights("embedding.tokens", "Token table", "token_embedding", "vocab", width),
        weights("embedding.types", "Token-type table", "token_embedding", "token_types", width),
        position_table(width=width),
        norm("embedding.norm", "On embeddings", width),
    )


def masked_tokens(width: Amount = "width", spare_bias: bool = True) -> Block:
    """Most of these heads hold their bias twice, and tie the two along with the table."""
    spare = weights("head.spare_bias", "Unused second output bias", "head", "vocab")
    return group(
        linear("head.transform", "Transform", "head", "width", width, bias=True),
        norm("head.norm", "In the head", width),
        output_table(width=width),
        OUTPUT_BIAS,
        when(lambda v: spare_bias and not v["tied"], spare),
    )


POOLER = linear("head.pooler", "Pooler", "head", "width", "width", bias=True)
CHOICE = linear("head.choice", "Choice score", "head", "width", 1, bias=True)

POOLED = Head(POOLER)
POOLED_CLASSIFIER = Head(group(POOLER, classifier()), LABELS)
POOLED_CHOICE = Head(group(POOLER, CHOICE))
LABELLED_SPANS = Head(linear("head.spans", "Answer span", "head", "width", "labels", True), LABELS)


def encoder_classes(prefix: str, masked: Head) -> dict[str, Head]:
    return {
        f"{prefix}ForMaskedLM": masked,
        f"{prefix}Model": POOLED,
        f"{prefix}ForSequenceClassification": POOLED_CLASSIFIER,
        f"{prefix}ForTokenClassification": BIASED_CLASSIFIER,
        f"{prefix}ForQuestionAnswering": LABELLED_SPANS,
        f"{prefix}ForMultipleChoice": POOLED_CHOICE,
    }

"""What BERT's relatives share: norms that come after each block, and heads with a hidden layer."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, WIDTH_OVER_HEADS
from ..model.blocks.compose import (
    as_input,
    group,
    in_section,
    layers,
    linear,
    norm,
    runs,
    unless,
    weights,
    when,
)
from ..model.blocks.decoder import NORMS_AFTER, position_table, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import (
    BIASED_CLASSIFIER,
    LABELS,
    OUTPUT_BIAS,
    classifier,
    head_projection,
    output_table,
)
from ..model.blocks.towers import ENCODER_STYLE
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Amount, Field
from ..model.family import Family, Head
from ..model.layers import Block
from ..model.readers import Fields, Flag, Read, Size, unsupported

token_types = Field[int]("token_types")
LAYER = group(ATTENTION, FEED_FORWARD, NORMS_AFTER)
_SPARE_BIAS = weights("head.spare_bias", "Unused second output bias", "head", f.vocab)
SPARE_BIAS = in_section("head", unless(f.tied, _SPARE_BIAS))
"""Most of these heads hold their bias twice, and tie the two along with the table."""


def tables(width: Amount = f.width) -> Block:
    return as_input(
        token_table(width),
        weights("embedding.types", "Token-type table", "token_embedding", token_types, width),
        position_table(width=width),
    )


def embedding_norm(width: Amount = f.width) -> Block:
    return as_input(norm("embedding.norm", "On embeddings", width))


def embeddings(width: Amount = f.width) -> Block:
    return tables(width) + embedding_norm(width)


def sinusoids(width: Amount = f.width) -> Block:
    """Most types keep these as a buffer. A few keep them as a frozen parameter, which counts."""
    label = "Fixed position table"
    return as_input(weights("embedding.sinusoids", label, "position_embedding", f.context, width))


def widening(bias: bool = True) -> Block:
    name = "embedding.projection"
    return as_input(linear(name, "Projection", "other", f.embedding_width, f.width, bias))


def widening_if_needed(bias: bool = True) -> Block:
    return unless(f.embedding_width.equals(f.width), widening(bias))


def masked_tokens(width: Amount = f.width, spare_bias: bool = True) -> Block:
    return in_section(
        "head",
        head_projection("transform", "Transform", width),
        norm("head.norm", "In the head", width),
        output_table(width),
        OUTPUT_BIAS,
        when(spare_bias, SPARE_BIAS),
    )


def once_per_text(*blocks: Block) -> Block:
    remark = "The pooler, and what follows it, runs once for each text and is left out."
    return runs(group(*blocks), 0, remark=remark)


def pooled(*blocks: Block, width: Amount = f.width) -> Block:
    """A pooler, and what follows it."""
    return once_per_text(head_projection("pooler", "Pooler", width), *blocks)


def summarised(head: Head) -> Head:
    """`head` after transformers' sequence summary, which is a pooler unless it is switched off."""
    pools = Field[int]("summary_pools")
    fields = {
        **head.fields,
        pools: Flag("summary_use_proj", False),
        **unsupported("summary_proj_to_labels"),
    }
    return Head(once_per_text(when(pools, pooled()), head.block), fields)


CHOICE = head_projection("choice", "Choice score", 1)
POOLED_CLASSIFIER = Head(pooled(classifier()), LABELS)
LABELLED_SPANS = Head(head_projection("spans", "Answer span", f.labels), LABELS)
MASKED = Head(masked_tokens(), ties=True)
ENCODER_HEADS = {
    "ForMaskedLM": MASKED,
    "Model": Head(pooled()),
    "ForSequenceClassification": POOLED_CLASSIFIER,
    "ForTokenClassification": BIASED_CLASSIFIER,
    "ForQuestionAnswering": LABELLED_SPANS,
    "ForMultipleChoice": Head(pooled(CHOICE)),
}


ROTARY: Fields = {
    f.positions: "rotary",
    f.head_dim: Size("head_dim", WIDTH_OVER_HEADS),
    f.allows_uneven_heads: 1,
}
"""For the encoders that have Llama's attention."""


def _relative_positions(config: Config) -> str | None:
    if not config.text("position_embedding_type", "").startswith("relative"):
        return None
    return "Tables of relative positions are left out, since transformers 5 no longer builds them."


encoder = Family(
    fields={
        **ENCODER_STYLE,
        f.vocab: Size("vocab_size"),
        f.context: Size("max_position_embeddings"),
        f.width: Size("hidden_size"),
        f.layers: Size("num_hidden_layers"),
        f.heads: Size("num_attention_heads"),
        f.ffn: Size("intermediate_size"),
        f.tied: Flag("tie_word_embeddings", True),
        token_types: Size("type_vocab_size", low=0),
        f.positions: "learned",
        f.note: Read(_relative_positions),
        f.causal: 0,
    },
    body=group(embeddings(), layers(LAYER)),
    heads=ENCODER_HEADS,
)


def write_other_heads(draft: Draft, name: str) -> None:
    """In a model of two stacks, the heads of the one that `heads` is not about must fit too."""
    own, v = draft.get(name), draft.values
    if own == draft.before[f.heads] or not isinstance(own, int) or v[f.width] % (own or 1):
        draft.put(name, v[f.heads])

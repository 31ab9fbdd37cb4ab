"""BigBird, all of whose classes but one keep the pooler, whether they use it or not."""

from ..model import fields as f
from ..model.blocks.compose import group, in_section, linear, norm
from ..model.blocks.heads import ANSWER_SPANS, LABELS, classifier, head_projection
from ..model.config import Config
from ..model.family import Head
from ..model.readers import Fields, Flag, Lazy
from ._encoders import MASKED, pooled
from .bert import bert


def _sparse_attention(config: Config) -> str:
    if config.get("attention_type") == "original_full":
        return ""
    return "We do not model BigBird’s block-sparse attention."


BLOCK_SPARSE: Fields = {f.costs_withheld: Lazy(_sparse_attention)}
_HIDDEN = group(
    head_projection("up", "Feed-forward, up", f.ffn),
    in_section("head", linear("head.down", "Feed-forward, down", "head", f.ffn, f.width, True)),
    in_section("head", norm("head.norm", "In the head")),
)
_MASKED = Head(group(pooled(), MASKED.block), ties=True)
_CLASSIFIER = pooled(head_projection("transform", "Transform", f.width), classifier())

big_bird = bert.derive(
    "big_bird",
    "BigBird",
    fields={**BLOCK_SPARSE, f.qkv_bias: Flag("use_bias")},
    heads={
        **bert.heads,
        "ForMaskedLM": _MASKED,
        "ForCausalLM": _MASKED,
        "ForSequenceClassification": Head(_CLASSIFIER, LABELS),
        "ForTokenClassification": Head(group(pooled(), classifier()), LABELS),
        "ForQuestionAnswering": Head(group(_HIDDEN, ANSWER_SPANS.block)),
    },
)

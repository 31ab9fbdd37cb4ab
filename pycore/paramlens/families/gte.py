"""GTE. Alibaba's own code, which many configs name, calls it New."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, layers, using, weights, when
from ..model.blocks.decoder import NORMS_AFTER
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import BIASED_CLASSIFIER, NO_HEAD
from ..model.family import Head
from ..model.layers import LAST
from ._encoders import POOLED_CLASSIFIER, ROTARY, embeddings, encoder, masked_tokens

_UNBIASED = using(FEED_FORWARD, {f.ffn_bias: 0})
_DOWN_BIAS = weights("ffn.down.bias", "Down bias", "ffn", f.width, kind="bias", step=LAST)
_HEADS = {
    "ForMaskedLM": Head(masked_tokens(spare_bias=False), ties=True),
    "Model": NO_HEAD,
    "ForSequenceClassification": POOLED_CLASSIFIER,
    "ForTokenClassification": BIASED_CLASSIFIER,
}

gte = encoder.derive(
    "gte",
    "GTE",
    fields={**ROTARY, f.gated: 1},
    body=group(
        embeddings(), layers(ATTENTION, _UNBIASED, when(f.ffn_bias, _DOWN_BIAS), NORMS_AFTER)
    ),
    heads=_HEADS,
    class_aliases={f"New{task}": task for task in _HEADS},
)

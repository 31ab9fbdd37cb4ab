from ..model import fields as f
from ..model.blocks.attention import (
    ATTENTION,
    CROSS_ATTENTION,
    CROSS_NORM,
    CROSS_NORM_AFTER,
    without_encoder,
)
from ..model.blocks.compose import group, layers, when
from ..model.blocks.decoder import FINAL_NORM, NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import head_projection
from ..model.expressions import Field
from ..model.family import Head
from ..model.readers import Flag, Lazy
from ._encoders import ENCODER_HEADS, LAYER, MASKED, embeddings, encoder, pooled

_cross_attention = Field[int]("cross_attention")
_CROSS = when(_cross_attention, without_encoder(CROSS_ATTENTION))
LAYER_WITH_CROSS = group(LAYER, _CROSS, when(_cross_attention, CROSS_NORM_AFTER))
LAYERS = layers(LAYER_WITH_CROSS)
PRE_NORM_LAYER = group(ATTENTION, FEED_FORWARD, NORMS, _CROSS, when(_cross_attention, CROSS_NORM))
PRE_NORM_LAYERS = group(layers(PRE_NORM_LAYER), FINAL_NORM)
_NEXT_SENTENCE = pooled(head_projection("next", "Next sentence", 2))

bert = encoder.derive(
    "bert",
    "BERT",
    fields={
        _cross_attention: Flag("add_cross_attention"),
        f.causal: Lazy(lambda c: c.get("is_causal") is not False and c.flag("is_decoder")),
    },
    body=group(embeddings(), LAYERS),
    heads={
        **ENCODER_HEADS,
        "ForPreTraining": Head(group(MASKED.block, _NEXT_SENTENCE), ties=True),
        "ForNextSentencePrediction": Head(_NEXT_SENTENCE),
        "ForCausalLM": MASKED,
    },
)

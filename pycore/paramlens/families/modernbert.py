"""ModernBERT. The embeddings' norm also serves as the first layer's."""

from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION, ONE_PER_HEAD, WIDTH_OVER_HEADS
from ..model.blocks.compose import group, in_section, layers, norm, only_in, using, when
from ..model.blocks.decoder import ATTENTION_NORM, FFN_NORM, FINAL_NORM, position_table, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import (
    LABELS,
    NO_HEAD,
    OUTPUT_BIAS,
    classifier,
    head_projection,
    output_table,
)
from ..model.config import Config
from ..model.expressions import Expr, Field, either
from ..model.family import Head
from ..model.layers import Block
from ..model.patterns import LayerRule, all_but, every
from ..model.readers import Fields, Flag
from ..model.windows import Window, size_in
from ._decoders import decoder
from ._encoders import CHOICE, LABELLED_SPANS, embedding_norm, once_per_text

_norm_bias, _head_bias = Field[int]("norm_bias"), Field[int]("head_bias")
transform_bias = Field[int]("transform_bias")


def _normed(*blocks: Block) -> Block:
    """A LayerNorm with no bias has the tensors of RMSNorm, but is no choice of `norm`."""
    return using(group(*blocks), {f.norm: Expr(either, _norm_bias, "layer", "rms")})


def normed_stack(attention: Block) -> Block:
    layer = layers(attention, FEED_FORWARD, only_in(~1, ATTENTION_NORM), FFN_NORM)
    return _normed(token_table(), embedding_norm(), position_table(), layer, FINAL_NORM)


def transformed(block: Block, fields: Fields | None = None, ties: bool = False) -> Head:
    transform = head_projection("transform", "Transform", f.width, transform_bias)
    whole = _normed(in_section("head", transform, norm("head.norm", "In the head")), block)
    return Head(whole, {transform_bias: Flag("classifier_bias"), **(fields or {})}, ties)


def _pooled(head: Head) -> Head:
    return head._replace(block=once_per_text(head.block))


def half_window(config: Config) -> int:
    """How far a token sees to one side."""
    if config.get("sliding_window") is not None:
        return config.size("sliding_window")
    return size_in("local_attention")(config) // 2


def local_layers(config: Config) -> LayerRule:
    return all_but(every(config.size("global_attn_every_n_layers", 3), start=0))


TOKEN_SCORES = transformed(
    group(output_table(), when(_head_bias, OUTPUT_BIAS)), {_head_bias: Flag("decoder_bias")}, True
)

modernbert = decoder.derive(
    "modernbert",
    "ModernBERT",
    fields={
        f.kv_heads: ONE_PER_HEAD,
        f.head_dim: WIDTH_OVER_HEADS,
        _norm_bias: Flag("norm_bias"),
        f.causal: 0,
    },
    without=[f.norm, f.allows_uneven_heads],
    body=normed_stack(FUSED_ATTENTION),
    window=Window(local_layers, lambda config: 2 * half_window(config), is_centred=True),
    heads={
        "ForMaskedLM": TOKEN_SCORES,
        "Model": NO_HEAD,
        "ForSequenceClassification": _pooled(transformed(classifier(), LABELS)),
        "ForTokenClassification": transformed(classifier(), LABELS),
        "ForQuestionAnswering": transformed(LABELLED_SPANS.block, LABELS),
        "ForMultipleChoice": _pooled(transformed(CHOICE)),
    },
)

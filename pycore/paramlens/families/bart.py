"""BART. One class has no encoder, so both stacks go with the head."""

from ..model import fields as f
from ..model.blocks.attention import CROSS_ATTENTION, CROSS_NORM_AFTER, without_encoder
from ..model.blocks.compose import (
    NOTHING,
    as_input,
    group,
    in_section,
    layers,
    named,
    norm,
    unless,
    using,
)
from ..model.blocks.decoder import position_table, token_table
from ..model.blocks.heads import ANSWER_SPANS, LABELS, output_table
from ..model.config import Config
from ..model.expressions import Amount, Expr, Field
from ..model.family import Head
from ..model.layers import Block
from ..model.readers import Fields, Read, Size
from ._encoders import LAYER, POOLED_CLASSIFIER, encoder, token_types, write_other_heads

_decoder_ffn = Field[int]("decoder_ffn")
_FFN, _DECODER_FFN = Size("encoder_ffn_dim"), Size("decoder_ffn_dim")
_DECODER_LAYERS = Size("decoder_layers")


def _read_decoder_ffn(config: Config) -> Amount:
    """Where the two stacks start alike, an edit keeps them so."""
    own = _DECODER_FFN.read(config, f.ffn)
    return f.ffn if own == _FFN.read(config, f.ffn) else own


def _labels(config: Config) -> object:
    if config.get("id2label") is None:
        return config.size("num_labels", 3, low=0)
    return LABELS[f.labels].read(config, f.labels)


def _stack(depth: Expr[int], *cross_attention: Block) -> Block:
    return group(
        position_table(rows=f.context + 2),
        as_input(norm("embedding.norm", "On embeddings")),
        layers(LAYER, *cross_attention, depth=depth),
    )


# Untied, each stack has a token table of its own, and the shared one is still there.
_OWN_TOKENS = unless(f.tied, token_table())
_ENCODER = using(_stack(f.layers), {f.causal: 0})
_DECODER = using(_stack(f.decoder_layers, CROSS_ATTENTION, CROSS_NORM_AFTER), {f.ffn: _decoder_ffn})
_BOTH = group(
    in_section("encoder", named("encoder", _OWN_TOKENS, _ENCODER, label="Encoder")),
    in_section("decoder", named("decoder", _OWN_TOKENS, _DECODER, label="Decoder")),
)


def _after_both(block: Block, fields: Fields | None = None) -> Head:
    second = {
        f.decoder_layers: _DECODER_LAYERS,
        _decoder_ffn: Read(_read_decoder_ffn, _DECODER_FFN.names),
    }
    return Head(group(_BOTH, block), {**second, **(fields or {})}, ties=True)


bart = encoder.derive(
    "bart",
    "BART",
    fields={f.ffn: _FFN, f.needs_padding_token: 1},
    without=[token_types, f.causal],
    body=token_table(),
    heads={
        "ForConditionalGeneration": _after_both(output_table()),
        "Model": _after_both(NOTHING),
        "ForSequenceClassification": _after_both(
            POOLED_CLASSIFIER.block, {f.labels: Read(_labels)}
        ),
        "ForQuestionAnswering": _after_both(ANSWER_SPANS.block),
        "ForCausalLM": Head(
            _stack(f.layers, without_encoder(CROSS_ATTENTION), CROSS_NORM_AFTER) + output_table(),
            {
                f.layers: _DECODER_LAYERS,
                f.heads: Size("decoder_attention_heads"),
                f.ffn: _DECODER_FFN,
            },
            ties=True,
        ),
    },
    write=lambda draft: write_other_heads(draft, "decoder_attention_heads"),
)

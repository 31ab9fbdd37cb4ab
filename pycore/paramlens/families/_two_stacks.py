"""What BART's relatives share. One class has no encoder, so both stacks go with the head."""

from ..model import fields as f
from ..model.blocks.attention import (
    ATTENTION,
    CROSS_ATTENTION,
    CROSS_NORM,
    CROSS_NORM_AFTER,
    without_encoder,
)
from ..model.blocks.compose import group, in_section, layers, named, unless, using
from ..model.blocks.decoder import NORMS, NORMS_AFTER, position_table, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import ANSWER_SPANS, LANGUAGE_MODEL, NO_HEAD, output_table
from ..model.config import Config
from ..model.expressions import Amount, Field
from ..model.family import Family, Head
from ..model.layers import Block
from ..model.readers import Fields, Read, Size
from ._encoders import POOLED_CLASSIFIER, embedding_norm, encoder, token_types, write_other_heads

_decoder_ffn = Field[int]("decoder_ffn")
_FFN, _DECODER_FFN = Size("encoder_ffn_dim"), Size("decoder_ffn_dim")
_DECODER_LAYERS = Size("decoder_layers")
DECODER_ONLY: Fields = {
    f.layers: _DECODER_LAYERS,
    f.heads: Size("decoder_attention_heads"),
    f.ffn: _DECODER_FFN,
}
OFFSET_POSITIONS = position_table(rows=f.context + 2)
_OWN_TOKENS = unless(f.tied, token_table())
"""Untied, each stack has a token table of its own, and the shared one is still there."""


def _read_decoder_ffn(config: Config) -> Amount:
    """Where the two stacks start alike, an edit keeps them so."""
    own = _DECODER_FFN.read(config, f.ffn)
    return f.ffn if own == _FFN.read(config, f.ffn) else own


def stack_heads(
    *outside: Block,
    norm_first: bool = False,
    tokens: tuple[Block, Block] = (_OWN_TOKENS, _OWN_TOKENS),
) -> dict[str, Head]:
    """Each stack has what is `outside` its layers, and its `tokens` besides the family's table."""
    own = group(ATTENTION, FEED_FORWARD, NORMS if norm_first else NORMS_AFTER)
    cross_norm = CROSS_NORM if norm_first else CROSS_NORM_AFTER
    reader = using(group(*outside, layers(own)), {f.causal: 0})
    writer = layers(own, CROSS_ATTENTION, cross_norm, depth=f.decoder_layers)
    writer = using(group(*outside, writer), {f.ffn: _decoder_ffn})
    both = group(
        in_section("encoder", named("encoder", tokens[0], reader, label="Encoder")),
        in_section("decoder", named("decoder", tokens[1], writer, label="Decoder")),
    )
    second = {
        f.decoder_layers: _DECODER_LAYERS,
        _decoder_ffn: Read(_read_decoder_ffn, _DECODER_FFN.names),
    }
    heads = {
        "ForConditionalGeneration": LANGUAGE_MODEL,
        "Model": NO_HEAD,
        "ForSequenceClassification": POOLED_CLASSIFIER,
        "ForQuestionAnswering": ANSWER_SPANS,
    }
    alone = layers(own, without_encoder(CROSS_ATTENTION), cross_norm)
    return {
        task: Head(group(both, head.block), {**second, **head.fields}, ties=True)
        for task, head in heads.items()
    } | {"ForCausalLM": Head(group(*outside, alone, output_table()), DECODER_ONLY, ties=True)}


def with_usual_class(family: Family, config: Config) -> Family:
    """A config that names no class, and says that it has no encoder, is a decoder's.

    The types that transformers also loads whole, as masked language models, do without this.
    """
    if config.get("is_encoder_decoder") is not False:
        return family
    return family.changed(heads={"ForCausalLM": family.heads["ForCausalLM"], **family.heads})


two_stacks = encoder.changed(
    fields={f.ffn: _FFN, f.needs_padding_token: 1},
    without=[token_types, f.causal],
    body=token_table(),
    heads=stack_heads(OFFSET_POSITIONS, embedding_norm()),
    adapt=with_usual_class,
    write=lambda draft: write_other_heads(draft, "decoder_attention_heads"),
)
"""BART's design."""

"""The three designs that most decoders derive from. Keys are spelled as most types spell them."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, FUSED_ATTENTION, ONE_PER_HEAD, WIDTH_OVER_HEADS
from ..model.blocks.compose import NOTHING, using
from ..model.blocks.decoder import NORMS
from ..model.blocks.feed_forward import AS_WIDE_AS_FFN, EXPERTS, FEED_FORWARD, FOUR_TIMES_WIDTH
from ..model.blocks.heads import BIASED_CLASSIFIER, DECODER_HEADS
from ..model.blocks.towers import ENCODER_STYLE
from ..model.draft import Draft
from ..model.family import Family
from ..model.readers import Fields, Flag, Lazy, Size

DECODER_SIZES: Fields = {
    f.width: Size("hidden_size"),
    f.layers: Size("num_hidden_layers"),
    f.heads: Size("num_attention_heads"),
    f.kv_heads: Size("num_key_value_heads", ONE_PER_HEAD),
    f.head_dim: Size("head_dim", WIDTH_OVER_HEADS),
    f.ffn: Size("intermediate_size"),
}

decoder = Family(
    fields={
        f.vocab: Size("vocab_size"),
        f.context: Size("max_position_embeddings"),
        **DECODER_SIZES,
        f.tied: Flag("tie_word_embeddings", False),
        f.qkv_bias: Flag("attention_bias"),
        f.output_bias: Flag("attention_bias"),
        f.ffn_bias: Flag("mlp_bias"),
        f.gated: 1,
        f.positions: "rotary",
        f.norm: "rms",
        f.allows_uneven_heads: 1,
        f.causal: Lazy(lambda config: config.get("is_causal") is not False),
    },
    attention=ATTENTION,
    ffn=FEED_FORWARD,
    norms=NORMS,
    heads=DECODER_HEADS,
)
"""Llama's design."""
NO_BIASES: Fields = {f.qkv_bias: 0, f.output_bias: 0, f.ffn_bias: 0}
ALL_BIASES: Fields = dict.fromkeys(NO_BIASES, 1)

EXPERT_SIZES: Fields = {
    f.experts: Size("num_experts"),
    f.experts_per_token: Size("num_experts_per_tok"),
    f.expert_ffn: Size("moe_intermediate_size"),
}
"""As Qwen spells them."""

mixture = decoder.changed(
    fields={
        f.experts: Size("num_local_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: AS_WIDE_AS_FFN,
    },
    without=[f.ffn_bias],
    ffn=NOTHING,
    experts=EXPERTS,
)
"""Mixtral's: every FFN is a set of experts."""

gpt = decoder.changed(
    fields={
        **ENCODER_STYLE,
        f.ffn: Size("n_inner", FOUR_TIMES_WIDTH),
        f.positions: "learned",
    },
    without=[f.allows_uneven_heads],
    attention=FUSED_ATTENTION,
    # Unlike the generic token classifier, this one always has a bias.
    heads=DECODER_HEADS | {"ForTokenClassification": BIASED_CLASSIFIER},
)
"""GPT-2's."""


def without_norm_biases(family: Family) -> Family:
    """LayerNorms with only a scale have the tensors of RMSNorm, but are no choice of `norm`."""
    return family.changed(body=using(family.blocks(), {f.norm: "rms"}), without=[f.norm])


def biases_by(key: str) -> Fields:
    return dict.fromkeys(NO_BIASES, Flag(key))


def states_head_sizes(draft: Draft) -> None:
    """A `write` for a type that transformers cannot build while either of these is null."""
    draft.put("num_key_value_heads", draft.values[f.kv_heads])
    draft.put("head_dim", draft.values[f.head_dim])


def nearest_type(routed: bool, gated: bool, head_norms: bool) -> str:
    """The best-known type for a decoder that came with no config."""
    if routed:
        return "mixtral"
    return ("qwen3" if head_norms else "llama") if gated else "gpt2"

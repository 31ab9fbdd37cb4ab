"""T5, T5 v1.1 and Flan-T5. Some classes have no decoder, so it goes with the head."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, CROSS_ATTENTION, CROSS_NORM, ONE_PER_HEAD
from ..model.blocks.compose import (
    as_input,
    group,
    in_section,
    layers,
    named,
    unless,
    using,
    weights,
    when,
    within,
)
from ..model.blocks.decoder import FINAL_NORM, NORMS, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import BIASED_CLASSIFIER, LANGUAGE_MODEL, NO_HEAD
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Amount, Expr, Field, follows
from ..model.family import Family, Head
from ..model.layers import Block, Section
from ..model.readers import Fields, Read, Size, unsupported
from ._decoders import NO_BIASES
from ._encoders import LABELLED_SPANS, POOLED_CLASSIFIER

_buckets, distances_per_layer = Field[int]("buckets"), Field[int]("distances_per_layer", 0)
BUCKETS: Fields = {_buckets: Size("relative_attention_num_buckets")}
DISTANCES = weights(
    "positions", "Relative positions", "position_embedding", _buckets, f.heads, term="distances"
)


def _gated(config: Config) -> int:
    if config.find("is_gated_act"):
        return int(config.flag("is_gated_act"))
    name = "feed_forward_proj"
    return int(config.text(name, config.default(name)).split("-")[0] == "gated")


def _tied(config: Config) -> int:
    """Only false unties the head; null does not."""
    name = "tie_word_embeddings"
    return int(config.data.get(name, True) is None or config.flag(name, True))


def _lost_flag(config: Config) -> str | None:
    if not _tied(config) or config.get("scale_decoder_outputs") is not False:
        return None
    return (
        "This looks like an untied T5 whose config was saved again by transformers 5, which "
        "marks every T5 as tied. If its checkpoint has a head of its own, turn tying off."
    )


def _decoder_layers(config: Config) -> Amount:
    if config.get("num_decoder_layers") is None and "num_hidden_layers" in config.data:
        # transformers copies the encoder's depth before it applies this alias.
        return Size("num_layers").read(config.without_aliases(), f.decoder_layers)
    same = follows(f.layers, "the encoder’s layers")
    return Size("num_decoder_layers", same).read(config, f.decoder_layers)


def _stack(name: Section, depth: Expr[int], *between: Block) -> Block:
    """Usually, the first layer holds the position biases for all of them."""
    own = when(distances_per_layer, within("attention", DISTANCES))
    layer = layers(ATTENTION, own, *between, FEED_FORWARD, NORMS, depth=depth)
    blocks = (as_input(unless(distances_per_layer, when(depth, DISTANCES))), layer, FINAL_NORM)
    return in_section(name, named(name, *blocks, label=name.capitalize()))


_DECODER = _stack("decoder", f.decoder_layers, CROSS_ATTENTION, CROSS_NORM)


def _after_decoder(head: Head) -> Head:
    fields = {**head.fields, f.decoder_layers: Read(_decoder_layers, "num_decoder_layers")}
    return Head(group(_DECODER, head.block), fields, head.ties)


def _after_encoder(head: Head) -> Head:
    return head._replace(fields={**head.fields, **unsupported("is_decoder")})


def _write(draft: Draft) -> None:
    gated = bool(draft.values[f.gated])
    draft.text.setdefault("decoder_start_token_id", 0)  # Training needs it, and it has no default.
    if draft.changed(f.gated):
        draft.put("feed_forward_proj", "gated-gelu" if gated else "relu")
        draft.update("dense_act_fn", "gelu_new" if gated else "relu")
        draft.update("is_gated_act", gated)


def _constraints(draft: Draft) -> Constraints:
    if draft.model.settings.get(f.tied.name) == 0:
        yield Constraint(f.tied, "since version 5 it ties the head whatever the config says", 1)


t5 = Family().derive(
    "t5",
    "T5",
    fields={
        **NO_BIASES,
        f.vocab: Size("vocab_size"),
        f.width: Size("d_model"),
        f.layers: Size("num_layers"),
        f.heads: Size("num_heads"),
        f.kv_heads: ONE_PER_HEAD,
        f.head_dim: Size("d_kv"),
        f.ffn: Size("d_ff"),
        f.gated: Read(_gated),
        f.tied: Read(_tied),
        **BUCKETS,
        f.norm: "rms",
        f.note: Read(_lost_flag),
        f.usual_context: 512,
        f.needs_padding_token: 1,
    },
    body=group(token_table(), using(_stack("encoder", f.layers), {f.causal: 0})),
    heads={
        "ForConditionalGeneration": _after_decoder(LANGUAGE_MODEL),
        "Model": _after_decoder(NO_HEAD),
        "EncoderModel": _after_encoder(NO_HEAD),
        "ForSequenceClassification": _after_decoder(POOLED_CLASSIFIER),
        "ForTokenClassification": _after_encoder(BIASED_CLASSIFIER),
        "ForQuestionAnswering": _after_decoder(LABELLED_SPANS),
    },
    class_aliases={"T5WithLMHeadModel": "ForConditionalGeneration"},
    write=_write,
    constraints=_constraints,
)

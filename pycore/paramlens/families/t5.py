"""T5, T5 v1.1 and Flan-T5. Some classes have no decoder, so it goes with the head."""

from ..model.blocks import heads
from ..model.blocks.attention import ATTENTION, ONE_PER_HEAD
from ..model.blocks.compose import NOTHING, Block, group, layers, named, weights, when
from ..model.blocks.cross_attention import CROSS_NORM, cross
from ..model.blocks.decoder import FINAL_NORM, NORMS
from ..model.blocks.embeddings import TOKENS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.config import Config
from ..model.family import Family, Head
from ..model.fields import Read, Size, Unsupported
from ..model.values import Follows
from ._encoder import LABELLED_SPANS, POOLED_CLASSIFIER
from .llama import NO_BIASES


def _gated(config: Config) -> int:
    if config.find("is_gated_act"):
        return int(config.flag("is_gated_act", False))
    return int(config.text("feed_forward_proj", "relu").split("-")[0] == "gated")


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


def _decoder_layers(config: Config) -> int | Follows:
    same = Follows(lambda v: v["layers"], "the encoder’s layers")
    if config.get("num_decoder_layers") is None and config.find("num_hidden_layers"):
        # transformers copies the encoder's depth before it applies this alias.
        return Size("num_layers", 6).read(config, "decoder_layers")
    return Size("num_decoder_layers", same).read(config, "decoder_layers")


FIELDS = NO_BIASES | {
    "vocab": Size("vocab_size", 32_128),
    "width": Size(("hidden_size", "d_model"), 512),
    "layers": Size(("num_hidden_layers", "num_layers"), 6),
    "heads": Size(("num_attention_heads", "num_heads"), 8),
    "kv_heads": ONE_PER_HEAD,
    "head_dim": Size(("head_dim", "d_kv"), 64),
    "ffn": Size("d_ff", 2048),
    "gated": Read(_gated),
    "tied": Read(_tied),
    "buckets": Size("relative_attention_num_buckets", 32),
    "norm": "rms",
    "note": Read(_lost_flag),
}


def _stack(name: str, depth: str, between: Block = NOTHING) -> Block:
    """The first layer holds the position biases for all of them."""
    distances = weights("positions", "Relative positions", "position_embedding", "buckets", "heads")
    return named(
        name,
        when(depth, distances),
        layers(ATTENTION, between, FEED_FORWARD, NORMS, count=depth),
        FINAL_NORM,
        label=name.capitalize(),
    )


_DECODER = _stack("decoder", "decoder_layers", group(cross(ATTENTION), CROSS_NORM))


def _after_decoder(head: Head) -> Head:
    fields = {**head.fields, "decoder_layers": Read(_decoder_layers)}
    return Head(group(_DECODER, head.block), fields, head.ties)


def _after_encoder(head: Head) -> Head:
    return head._replace(fields={**head.fields, "is_decoder": Unsupported("is_decoder")})


FAMILY = Family(
    "t5",
    "T5",
    FIELDS,
    group(TOKENS, _stack("encoder", "layers")),
    {
        "T5ForConditionalGeneration": _after_decoder(heads.LANGUAGE_MODEL),
        "T5WithLMHeadModel": _after_decoder(heads.LANGUAGE_MODEL),  # Its name in older configs.
        "T5Model": _after_decoder(heads.NO_HEAD),
        "T5EncoderModel": _after_encoder(heads.NO_HEAD),
        "T5ForSequenceClassification": _after_decoder(POOLED_CLASSIFIER),
        "T5ForTokenClassification": _after_encoder(heads.BIASED_CLASSIFIER),
        "T5ForQuestionAnswering": _after_decoder(LABELLED_SPANS),
    },
)

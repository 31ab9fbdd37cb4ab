"""DeBERTa, whose attention also scores each token against its distance from the others."""

from ..model import fields as f
from ..model.blocks.attention import CACHE, KEY, OUTPUT, QUERY, QUERY_SIZE, VALUE, projection
from ..model.blocks.compose import as_input, group, layers, using, weights, when
from ..model.blocks.decoder import NORMS_AFTER
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import NO_HEAD
from ..model.config import LARGEST, Config, cannot_run
from ..model.draft import Draft
from ..model.expressions import Amount, Expr, Field, either, follows
from ..model.family import Head
from ..model.layers import THIRD, Block
from ..model.readers import Flag, Read, Size, Unsupported
from ._encoders import (
    ENCODER_HEADS,
    MASKED,
    POOLED_CLASSIFIER,
    embedding_norm,
    encoder,
    masked_tokens,
    tables,
    widening_if_needed,
)

relative = Field[int]("relative_attention")
distances = Field[int]("distances")
"""How many it tells apart, on each side."""
_position_keys, _position_queries = Field[int]("position_keys"), Field[int]("position_queries")
talking_heads = Field[int]("talking_heads")
_legacy_head, _pooler_width = Field[int]("legacy_head"), Field[int]("pooler_width")
_POOLER = "pooler_hidden_size"
_PROJECTIONS = (QUERY, using(KEY, {f.qkv_bias: 0}), VALUE, OUTPUT)


def read_distances(config: Config) -> Amount:
    longest = config.size("max_relative_positions", low=-LARGEST)
    return longest if longest > 0 else f.context


def _scores(term: str) -> Read:
    def read(config: Config) -> int:
        terms = config.get("pos_att_type") or []
        if isinstance(terms, str):
            terms = [each.strip() for each in terms.lower().split("|")]
        if not isinstance(terms, list):
            config.reject("pos_att_type", "must be a list")
        return int(term in terms)

    return Read(read)


def _positions(config: Config) -> str:
    return "learned" if config.flag("position_biased_input") else "none"


def _read_pooler_width(config: Config) -> Amount:
    if config.get(_POOLER) is not None and config.size(_POOLER) != config.size("hidden_size"):
        cannot_run(f"{_POOLER} must be hidden_size.")
    return f.width


def position_projections(key_bias: bool) -> Block:
    keys = projection(
        "position_key", "Position key", f.width, QUERY_SIZE, bias=key_bias, step=THIRD
    )
    queries = projection(
        "position_query", "Position query", f.width, QUERY_SIZE, bias=True, step=THIRD
    )
    return when(relative, when(_position_keys, keys) + when(_position_queries, queries))


_RELATIVE = weights(
    "embedding.relative", "Relative positions", "token_embedding", 2 * distances, f.width
)
INPUTS = group(
    tables(f.embedding_width),
    widening_if_needed(bias=False),
    embedding_norm(),
    as_input(when(relative, _RELATIVE)),
)
# The newer head scores with the token table itself, whatever the config says of tying.
_MASKED = when(
    _legacy_head, masked_tokens(f.embedding_width), otherwise=using(MASKED.block, {f.tied: 1})
)


def _checked(head: Head) -> Head:
    return head._replace(fields={**head.fields, _pooler_width: Read(_read_pooler_width)})


def write_deberta(draft: Draft) -> None:
    draft.update(_POOLER, draft.values[f.width])
    if draft.changed(f.positions):
        draft.put("position_biased_input", draft.values[f.positions] == "learned")


deberta = encoder.derive(
    "deberta",
    "DeBERTa",
    fields={
        f.embedding_width: Size("embedding_size", follows(f.width, "width")),
        f.positions: Read(_positions),
        relative: Flag("relative_attention"),
        distances: Read(read_distances),
        _position_keys: _scores("c2p"),
        _position_queries: _scores("p2c"),
        talking_heads: Unsupported("talking_head"),
        f.costs_withheld: Expr(
            either, relative, "We do not model DeBERTa’s scores for distances.", ""
        ),
    },
    body=group(
        INPUTS,
        layers(
            *_PROJECTIONS, position_projections(key_bias=False), CACHE, FEED_FORWARD, NORMS_AFTER
        ),
    ),
    heads={
        **ENCODER_HEADS,
        "ForMaskedLM": Head(_MASKED, {_legacy_head: Flag("legacy")}, ties=True),
        "Model": NO_HEAD,
        "ForSequenceClassification": _checked(POOLED_CLASSIFIER),
        "ForMultipleChoice": _checked(ENCODER_HEADS["ForMultipleChoice"]),
    },
    write=write_deberta,
)

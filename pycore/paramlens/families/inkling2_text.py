"""Inkling 2's language model. Each block reads a weighted mix of what earlier blocks wrote."""

from ..model import fields as f
from ..model.blocks.attention import PROJECTIONS, output_gate, projection
from ..model.blocks.compose import (
    group,
    layers,
    norm_before,
    only_in,
    sited,
    using,
    weights,
    within,
)
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import EXPERTS
from ..model.blocks.heads import NO_HEAD, output_table
from ..model.config import Config
from ..model.expressions import Amount, Expr, Field, choose
from ..model.family import Head
from ..model.layers import BEFORE, Block
from ..model.patterns import from_layer, layers_where
from ..model.readers import Read
from ._inkling import (
    CONVOLVED_KEYS_AND_VALUES,
    DISTANCE_SCORES,
    EMBEDDING_NORM,
    OUTPUT_CONVOLUTIONS,
    by_window,
    distance_dim,
    inkling_decoder,
    sliding_layers,
)

_UNPADDED = "unpadded_vocab_size"
_scored_tokens = Field[int]("unpadded_vocab")


def _read_scored_tokens(config: Config) -> Expr[int]:
    """The head leaves out the token table's padding. Another vocabulary is taken to have none."""
    return choose(f.vocab.equals(config.size("vocab_size")), config.size(_UNPADDED), f.vocab)


def residual_query(name: str, label: str, *count: Amount) -> Block:
    return weights(
        f"{name}.residual_query",
        label,
        "other",
        *count,
        f.width,
        term="residual_query",
        step=BEFORE,
    )


_ATTENTION = group(
    PROJECTIONS,
    weights("attention.scale", "Query scale", "attention", f.heads, f.head_dim),
    DISTANCE_SCORES,
    weights(
        "attention.distance_scale",
        "Distance query scale",
        "attention",
        f.heads,
        distance_dim,
        term="attention.scale",
    ),
    projection("sinks", "Attention sinks", f.width, f.heads),
    output_gate(),
)
# A full layer gives queries, keys and values an input each, and fits its filters to the token.
_FULL = group(
    sited(CONVOLVED_KEYS_AND_VALUES, kind="other"),  # Added to the token’s, not multiplied.
    _ATTENTION,
    projection("filters", "Key and value filters", f.width, 2 * f.kv_heads * f.conv),
    norm_before("attention", "key_input_norm", "Before the keys"),
    norm_before("attention", "value_input_norm", "Before the values"),
)
_AFTER_FIRST = layers_where(from_layer(1))
_INPUTS = group(
    only_in(
        _AFTER_FIRST & sliding_layers, residual_query("sliding", "Sliding window: residual query")
    ),
    only_in(_AFTER_FIRST & ~sliding_layers, residual_query("attention", "Residual queries", 3)),
)
LAYERS = group(
    EMBEDDING_NORM,
    layers(
        within("attention", _INPUTS),
        by_window(_FULL, group(_ATTENTION, CONVOLVED_KEYS_AND_VALUES)),
        within("experts", residual_query("experts", "Experts’ residual query")),
        EXPERTS,
        OUTPUT_CONVOLUTIONS,
        NORMS,
    ),
    residual_query("final", "Final residual query"),
)
OUTPUT_TABLE = using(output_table(), {f.vocab: _scored_tokens})

inkling2_text = inkling_decoder.derive(
    "inkling2_text",
    "Inkling 2",
    fields={_scored_tokens: Read(_read_scored_tokens, _UNPADDED)},
    without=[f.ffn],
    body=stack(LAYERS),
    heads={"ForCausalLM": Head(OUTPUT_TABLE), "Model": NO_HEAD},
)

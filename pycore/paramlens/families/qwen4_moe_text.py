"""Qwen4 with experts, in which a few layers also look up hashed n-grams in very large tables."""

from functools import lru_cache
from itertools import count, islice
from math import isqrt

from ..model import fields as f
from ..model.blocks.compose import (
    as_input,
    count_layers,
    group,
    linear,
    norm,
    only_in,
    state,
    weights,
    within,
)
from ..model.blocks.feed_forward import EXPERTS, GATED_SHARED_EXPERT
from ..model.config import Config, refuse
from ..model.draft import Constraint, Constraints, Draft, round_up
from ..model.expressions import Expr, Field
from ..model.family import Family
from ..model.patterns import LONGEST_PATTERN, depth_of
from ..model.readers import Size
from ._qwen4 import ALL_STREAMS, FIELDS, body, indexer_fits
from .qwen3_5_moe_text import qwen3_5_moe_text

_MOST_TABLES = 256
_layers, _tables = Field[int]("ngram_layers"), Field[int]("ngram_tables")
_rows, _size = Field[int]("ngram_rows"), Field[int]("ngram_width")
_longest, _taps = Field[int]("longest_ngram"), Field[int]("ngram_conv")

_EXPERTS = group(EXPERTS, GATED_SHARED_EXPERT)
_TABLES = weights("embedding.ngrams", "N-gram tables", "token_embedding", _rows, _size // _tables)
_NGRAMS = within(
    "ngrams",
    linear("ngrams.key", "N-grams: key", "other", _size, ALL_STREAMS),
    linear("ngrams.value", "N-grams: value", "other", _size, f.width),
    norm("ngrams.key_norm", "N-grams: on keys", ALL_STREAMS),
    norm("ngrams.query_norm", "N-grams: on the streams", ALL_STREAMS),
    norm("ngrams.conv_norm", "N-grams: before the convolution", ALL_STREAMS),
    weights("ngrams.conv", "N-grams: filters", "other", ALL_STREAMS, _taps, kind="matrix"),
    # The filter's taps are an n-gram apart. The last tokens' ids are kept too, at 64 bits each.
    state("convolution", ALL_STREAMS * (_taps - 1) * _longest + 2 * (_longest - 1)),
)
_WITH_NGRAMS = body("experts", _EXPERTS, only_in(_layers, _NGRAMS)) + as_input(_TABLES)


@lru_cache(maxsize=16)
def _rows_of(layers: int, tables: int, least: int, multiple: int) -> int:
    """Each table has the next prime number of rows, and each layer pads its tables together."""
    primes = (n for n in count(max(least, 2)) if all(n % d for d in range(2, isqrt(n) + 1)))
    return sum(round_up(sum(islice(primes, tables)), multiple) for _ in range(layers))


def _adapt(family: Family, config: Config) -> Family:
    numbers = set(config.sizes("ple_layer_ids", low=1) or ())
    if not numbers:
        return family
    if max(numbers) > (last := min(depth_of(config), LONGEST_PATTERN)):
        config.reject("ple_layer_ids", f"may only hold layers from 1 to {last}")
    tables = (config.size("ngram_size", low=2) - 1) * config.size("heads_per_ngram")
    if tables * len(numbers) > _MOST_TABLES:
        refuse(f"The config's ple_layer_ids ask for over {_MOST_TABLES} n-gram tables, our limit.")
    least = config.size("ngram_vocab_size_base")
    multiple = config.size("make_ngram_vocab_size_divisible_by")
    return family.changed(
        fields={
            _layers: sum(1 << number - 1 for number in numbers),
            _tables: tables,
            _rows: Expr(_rows_of, Expr(count_layers, f.layers, _layers), tables, least, multiple),
            _size: Size("ple_embed_dim", f.width),
            _longest: Size("ngram_size"),
            _taps: Size("ple_conv_kernel_size"),
        },
        body=_WITH_NGRAMS,
    )


def write_ngram_layers(draft: Draft) -> None:
    if draft.has(_layers):
        draft.put("ple_layer_ids", [index + 1 for index in draft.indices(_layers)])


def _constraints(draft: Draft) -> Constraints:
    yield from indexer_fits(draft)
    v = draft.values
    if draft.has(_layers) and v[_size] % (step := v[_tables]):
        reason = f"it is split among {step} n-gram tables"
        yield Constraint(f.width, reason, round_up(v[f.width], step))
    for size in (f.expert_ffn, f.shared_ffn):
        if not v[size]:
            yield Constraint(size, "it must be above 0", draft.before[size])


qwen4_moe_text = qwen3_5_moe_text.derive(
    "qwen4_moe_text",
    "Qwen4 MoE",
    fields=FIELDS,
    body=body("experts", _EXPERTS),
    adapt=_adapt,
    write=write_ngram_layers,
    constraints=_constraints,
)

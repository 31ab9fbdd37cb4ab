"""Several small differences at once. There are many such counts, so few numbers may meet them."""

from collections.abc import Iterator
from itertools import product

from ...model.model import Model
from . import working
from .stored import masks
from .working import Explanation, Step, from_total, size

MOST_STEPS = 3
PADDING = 64
"""nanoGPT rounds the vocabulary up to a multiple of this, for speed."""


def combined_counts(model: Model) -> list[Explanation]:
    found = sorted(_combinations(model), key=len)
    return [
        Explanation(
            "combined",
            "Several differences at once" if len(steps) > 1 else "One small difference",
            "no one tool that we know of",
            from_total(model, *steps),
            "We tried the usual differences in combination, and this one fits.",
        )
        for steps in found
    ]


def _combinations(model: Model) -> Iterator[list[Step]]:
    vocab = size(model, "vocab")
    padded = -(-vocab // PADDING) * PADDING
    for rows in dict.fromkeys((vocab, padded)):
        sized = model.replace({"vocab": rows})
        padding = [working.with_vocabulary(model, rows)] if rows != vocab else []
        choices = (
            (working.tied_head_again(sized), working.no_output_table(sized)),
            (working.no_qkv_bias(sized), working.no_biases(sized)),
            (working.no_positions(sized),),
            (working.without(sized, "Towers", "tower"),),
            (masks(sized),),
        )
        for picked in product(*([None, *(s for s in steps if s.amount)] for steps in choices)):
            if 0 < len(steps := [*padding, *filter(None, picked)]) <= MOST_STEPS:
                yield steps

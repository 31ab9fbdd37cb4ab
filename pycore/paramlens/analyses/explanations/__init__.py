"""Which way of counting gives a number that someone saw.

With enough ways, any rough number would fit one by chance. So the less ordinary a way is, the
more digits a number needs before that way is offered.
"""

from typing import NamedTuple

from ...architecture.model import Model
from ...numerals import exact, short
from .claim import Claim, read_claim
from .combined import combined_counts
from .memory import memory_sizes
from .rare import mistakes, paper_counts, parts_alone
from .stored import likely_stored
from .usual import usual_counts
from .working import Explanation

DIGITS_FOR_RARE = 2
DIGITS_FOR_COMBINED = 5
MOST_SUGGESTIONS = 4
BEST_KNOWN = (
    "total", "stored", "active", "active_head_only", "gpt1_vocabulary", "stored_masks",
    "prediction_layers_fp8", "prediction_layers_stored", "without_towers", "tied_head_twice",
    "non_embedding", "exclude_embeddings", "packed_in_bytes",
)  # fmt: skip


class Verdict(NamedTuple):
    claim: Claim
    matches: list[Explanation]
    """From the most ordinary."""
    nearest: Explanation
    gap: int
    """The nearest, less the number."""


def explain(model: Model, number: str) -> Verdict:
    claim = read_claim(number)
    if claim.byte_power is None:
        tried = [(way, way.value) for way in _worth_trying(model, claim)]
    else:
        tried = memory_sizes(model, claim)
    matches = [way for way, figure in tried if claim.fits(figure)]
    if not matches and claim.byte_power is None and claim.digits >= DIGITS_FOR_COMBINED:
        matches = [way for way in combined_counts(model) if claim.fits(way.value)][:1]
        tried += [(way, way.value) for way in matches]
    if claim.in_full:
        matches = [way for way in matches if way.value == claim.value] or matches
    nearest, figure = min(tried, key=lambda pair: abs(pair[1] - claim.value))
    return Verdict(claim, matches, nearest, figure - claim.value)


def well_known(model: Model) -> dict[str, Explanation]:
    """A few numbers that go round for this model, from the smallest: 117M, 124M, 137M, 163M."""
    ways = {way.key: way for way in (*usual_counts(model), *rare_counts(model)) if way.value > 0}
    found: dict[str, Explanation] = {}
    for way in (ways[key] for key in BEST_KNOWN if key in ways):
        # In full where three figures would pass for one that is already offered.
        clashes = any(read_claim(text).fits(way.value) for text in found)
        if clashes and way.key != "stored":
            continue
        text = exact(way.value) if clashes else _three_figures(way.value)
        if len(found) < MOST_SUGGESTIONS and all(way.value != w.value for w in found.values()):
            found[text] = way
    return dict(sorted(found.items(), key=lambda item: item[1].value))


def _three_figures(number: int) -> str:
    """7.00B, where `short` would say 7B and so claim less."""
    if not 1000 <= number < 10**14:
        return exact(number)
    figure, suffix = short(number)[:-1], short(number)[-1]
    return (figure if len(figure) == 3 and figure.isdigit() else f"{float(figure):#.3g}") + suffix


def rare_counts(model: Model) -> list[Explanation]:
    return [*paper_counts(model), *likely_stored(model), *parts_alone(model), *mistakes(model)]


def _worth_trying(model: Model, claim: Claim) -> list[Explanation]:
    ways = list(usual_counts(model))
    total = model.inventory.total
    if claim.digits >= DIGITS_FOR_RARE and not claim.fits(total):
        ways += rare_counts(model)
    # A guess at what a file holds adds nothing beside the file's own count.
    stored = model.checkpoint.stored if model.checkpoint else 0
    return [w for w in ways if w.value > 0 and (w.value != stored or w.key in ("total", "stored"))]

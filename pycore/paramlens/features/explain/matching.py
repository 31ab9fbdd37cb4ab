"""Which way of counting gives a number that someone saw.

With enough ways, any rough number would fit one by chance. So the less ordinary a way is, the
more digits a number needs before that way is offered.
"""

from typing import NamedTuple

from ...model.model import Model
from ...numerals import exact, short
from .claim import Claim, read_claim
from .lora import lora_counts, own_lora_counts, read_peft_line
from .rare import (
    combined_counts,
    encoder_decoder_counts,
    matrices_alone,
    mistakes,
    paper_counts,
    parts_alone,
    size_in_name,
)
from .stored import file_sizes, likely_stored, memory_sizes
from .usual import usual_counts
from .working import Explanation

DIGITS_FOR_RARE = 2
DIGITS_FOR_REMOTE = 3
DIGITS_FOR_COMBINED = 5
NEAR = 20
"""A way that misses the number by more than one part in this many explains nothing."""
NOT_FROM_THE_COUNT = ("stored", "file_bytes", "tensor_bytes", "name")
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
    nearest: Explanation | None
    """None if nothing is near."""
    gap: int
    """The nearest count minus the number."""

    @property
    def shown(self) -> list[Explanation]:
        return self.matches or ([self.nearest] if self.nearest else [])


def explain(model: Model, number: str) -> Verdict:
    if printed := read_peft_line(number):
        return _of_peft_line(model.base, *printed)
    claim, matches, nearest, gap = _search(model.base, read_claim(number))
    own = [way for way in own_lora_counts(model) if claim.fits(way.value)]
    if claim.byte_power is None and (
        found := own or ([] if matches else lora_counts(model.base, claim))
    ):
        matches, nearest, gap = found + matches, found[0], found[0].value - claim.value
    marked = [_marked(model, way) for way in matches]
    return Verdict(claim, marked, nearest and _marked(model, nearest), gap)


def _of_peft_line(model: Model, claim: Claim, all_params: int | None) -> Verdict:
    matches = lora_counts(model, claim, all_params)
    if claim.value == all_params:
        return _search(model, claim)  # Nothing is frozen.
    return Verdict(claim, matches, matches[0] if matches else None, 0)


def _marked(model: Model, way: Explanation) -> Explanation:
    """A way that starts from the count is no more certain than the count is."""
    if way.key.removesuffix("_binary") in NOT_FROM_THE_COUNT:
        return way
    return way._replace(title=model.inventory.heading(way.title))


def _search(model: Model, claim: Claim) -> Verdict:
    if claim.byte_power is not None:
        return _judge(claim, memory_sizes(model, claim))
    verdict = _judge(claim, [(way, way.value) for way in _worth_trying(model, claim)])
    if not claim.fits(model.inventory.total) and (named := size_in_name(model, claim)):
        return Verdict(claim, verdict.matches + named, named[0], 0)
    if not verdict.matches and claim.digits >= DIGITS_FOR_RARE:
        size = claim.as_bytes()
        if (as_bytes := _judge(size, file_sizes(model, size))).matches:
            return as_bytes
    if not verdict.matches and claim.digits >= DIGITS_FOR_COMBINED:
        for way in combined_counts(model):
            if claim.fits(way.value):
                return Verdict(claim, [way], way, way.value - claim.value)
    return verdict


def _judge(claim: Claim, tried: list[tuple[Explanation, int]]) -> Verdict:
    """Each way comes with the figure that it prints as."""
    matches = [way for way, figure in tried if claim.fits(figure)]
    if claim.in_full:
        matches = [way for way in matches if way.value == claim.value] or matches
    gaps = ((way, figure - claim.value) for way, figure in tried)
    nearest, gap = min(gaps, key=lambda pair: abs(pair[1]), default=(None, 0))
    is_near = matches or abs(gap) * NEAR <= claim.value
    return Verdict(claim, matches, nearest if is_near else None, gap)


def well_known(model: Model) -> dict[str, Explanation]:
    """A few widely quoted numbers for this model, from the smallest: 117M, 124M, 137M, 163M."""
    model = model.base
    ways = {way.key: way for way in (*usual_counts(model), *rare_counts(model)) if way.value > 0}
    found: dict[str, Explanation] = {}
    for way in (ways[key] for key in BEST_KNOWN if key in ways):
        # Written in full if three figures would match a number that is already offered.
        clashes = any(read_claim(text).fits(way.value) for text in found)
        if clashes and way.key != "stored":
            continue
        text = exact(way.value) if clashes else _three_figures(way.value)
        if len(found) < MOST_SUGGESTIONS and all(way.value != w.value for w in found.values()):
            found[text] = _marked(model, way)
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
        if claim.digits >= DIGITS_FOR_REMOTE:
            ways += [*matrices_alone(model), *encoder_decoder_counts(model)]
    # A guess at what a file holds adds nothing beside the file's own count.
    stored = model.checkpoint.stored if model.checkpoint else 0
    return [w for w in ways if w.value > 0 and (w.value != stored or w.key in ("total", "stored"))]

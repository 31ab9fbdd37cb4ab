"""The answer to "I saw a different number", in plain words."""

from ...model.model import Model
from ...numerals import exact, percent, signed
from ...render.notes import caveat
from ...render.words import Finding, describe
from .matching import Verdict
from .working import Explanation

LOOSE = 40
"""A name or a paper may be off by one part in this many: GPT-3's 350M is 356M."""


def finding(model: Model, verdict: Verdict) -> Finding:
    return Finding(_headline(model, verdict), _detail(model, verdict))


def _headline(model: Model, verdict: Verdict) -> str:
    claim, matches, _, _ = verdict
    if _is_only_its_name(verdict):
        total = model.inventory.marked(model.inventory.total)
        return f"{claim.text} is the size in its name. The total is {total}."
    if not matches:
        return (
            f"None of the ways of counting that we know gives {claim.text} for {describe(model)}."
        )
    first = matches[0]
    if first.value == claim.value:
        exactly = "exactly " * (model.inventory.certainty == "exact")
        return f"{first.title}: {exactly}{amount(verdict, first)}."
    return f"{first.title}: {amount(verdict, first)}, or {claim.text.rstrip('.')}."


def _detail(model: Model, verdict: Verdict) -> str:
    """How far off the nearest is, and whether the number may be the total, loosely put."""
    claim, matches, nearest, gap = verdict
    total, sentences = model.inventory.total, []
    written = model.inventory.marked(total)
    if not nearest:
        sentences.append("Nothing comes near it.")
        if claim.byte_power is None:
            sentences.append(f"The total is {written}.")
    elif not matches:
        size = percent(abs(gap), claim.value, 1)
        if claim.unit == 1 and claim.byte_power is None:
            size = exact(abs(gap))
        sentences.append(f"The nearest is {size} {'higher' if gap > 0 else 'lower'}.")
    if _is_only_its_name(verdict):
        chance = ", so it may be chance that this way of counting fits" * (len(matches) > 1)
        sentences.append(f"Names round loosely{chance}.")
    elif claim.byte_power is None and not claim.fits(total):
        figures = len(str(claim.value).rstrip("0"))
        if claim.begins(total):
            sentences.append(f"It may also be the total, {written}, cut short and not rounded.")
        elif figures <= (2 if matches else 4) and abs(total - claim.value) * LOOSE < total:
            sentences.append(f"It may be the total, {written}: names and papers round loosely.")
    return " ".join([*sentences, caveat(model)]).strip()


def _is_only_its_name(verdict: Verdict) -> bool:
    return any(way.key == "name" for way in verdict.matches)


def amount(verdict: Verdict, way: Explanation) -> str:
    return exact(way.value) + ("" if verdict.claim.byte_power is None else " bytes")


def column(way: Explanation) -> list[tuple[str, str, str]]:
    """Each step's label, working and amount. All but the first carry a sign."""
    return [
        (step.label, step.working, signed(step.amount) if index else exact(step.amount))
        for index, step in enumerate(way.steps)
    ]


def credit(way: Explanation) -> str:
    if way.inference:
        return f"Seen in: {way.used_by}. This is our inference. {way.inference}"
    return f"Used by: {way.used_by.removesuffix('.')}."

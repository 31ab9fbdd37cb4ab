"""What a sweep found, in plain words."""

from typing import NamedTuple

from ...model.inventory import Inventory
from ...model.parts import TABLES, parts, total_of
from ...model.settings import Number, noun
from ...numerals import exact, short
from ...render.words import SUBJECTS, Finding, Mention, Sentence, as_text
from .crossings import Crossing
from .sweep import Curve, VocabLine

SLIVER = 100
"""Norms below 1/SLIVER of the total are left out of crossings and line charts."""


class Event(NamedTuple):
    crossing: Crossing
    sentence: Sentence


def amount(setting: Number, value: int) -> str:
    """12 layers; an FFN width of 3,072; a vocabulary of 50,257 tokens."""
    name = noun(setting)
    if setting.key.partition("_per_")[0].endswith("s"):
        singular = name.replace("s per", " per").removesuffix("s")
        return f"{exact(value)} {singular if value == 1 else name}"
    unit = f" token{'s' * (value != 1)}" if setting.key in ("vocab", "context") else ""
    return f"{'an' if name[0] in 'eiF' else 'a'} {name} of {exact(value)}{unit}"


def finding(curve: Curve, found: list[Crossing]) -> Finding:
    points = curve.points()
    (low, first), (high, last) = points[0], points[-1]
    if low == high:
        only = amount(curve.setting, low)
        return Finding(f"With the other settings as they are, only {only} will do.")
    if all(at.roles == first.roles for _, at in points):
        return _no_change(curve, first, last)
    totals = [at.total for _, at in points]
    extremes = (min(totals), max(totals))
    steady = {first.total, last.total} == set(extremes)
    ends = (first.total, last.total) if steady else extremes
    start, end = map(short if short(ends[0]) != short(ends[1]) else exact, ends)
    growth = f"goes from {start} to {end}" if steady else f"moves between about {start} and {end}"
    half = _half(curve, found)
    is_named = noun(curve.setting) in as_text(half)
    since = exact(low) if is_named else amount(curve.setting, low)
    trend = f"From {since} to {exact(high)}, the total {growth}."
    return Finding(half, trend) if half else Finding(trend)


def events(found: list[Crossing]) -> list[Event]:
    """One for each value. Where steps swap a lead back and forth, only the first and last."""
    listed: list[Event] = []
    subject: Sentence = []
    for crossing in found:
        pair, at = {crossing.ahead, crossing.behind}, crossing.inventory
        if "rest" in pair and total_of(at, "rest") * SLIVER < at.total:
            continue
        swaps = [other for other in found if {other.ahead, other.behind} == pair]
        sentence = _overtaking(crossing)
        if len(swaps) > 2:
            if crossing in swaps[1:-1]:
                continue
            which = "first" if crossing is swaps[0] else "last"
            sentence.append(f", the {which} of {exact(len(swaps))} changes of lead")
        if not listed or listed[-1].crossing.value != crossing.value:
            listed.append(Event(crossing, [*sentence, "."]))
        elif subject == sentence[:2] and len(sentence) == 3:
            # "And" alone would imply a sum.
            listed[-1].sentence[-1:] = [", and also ", sentence[-1], "."]
        else:
            listed[-1].sentence.extend([" ", *sentence, "."])
        subject = sentence[:2] if len(sentence) == 3 and not crossing.is_half else []
    return listed


def _overtaking(crossing: Crossing) -> Sentence:
    if crossing.is_half:
        passing = ("pass", " half") if crossing.ahead == "tables" else ("fall", " to half or less")
        return _tables(crossing.inventory, *passing)
    ahead, behind = (_named(crossing.inventory, key) for key in (crossing.ahead, crossing.behind))
    verb = " overtake " if ahead.text.endswith("s") else " overtakes "
    return [ahead._replace(text=ahead.text.capitalize()), verb, behind]


def _named(inventory: Inventory, key: str) -> Mention:
    mixed = key == "rest" and inventory.roles["other"]
    return Mention("norms and other tensors" if mixed else SUBJECTS[key][0], key)


def _tables(inventory: Inventory, verb: str, rest: str) -> Sentence:
    """A clause whose subject is the embeddings, the head or both, as the model has them."""
    present = {part.key for part in parts(inventory)}
    if "head" in present and "embeddings" not in present:
        return [Mention("The output head", "head"), f" {verb}{'e' * (verb[-1] == 's')}s{rest}"]
    head: Sentence = [" and ", Mention("head", "head")] if "head" in present else []
    return [Mention("Embeddings", "embeddings"), *head, f" {verb}{rest}"]


def _half(curve: Curve, found: list[Crossing]) -> Sentence:
    own = curve.model.inventory
    if half := next((crossing for crossing in found if crossing.is_half), None):
        return [*_overtaking(half), " at ", Mention(amount(curve.setting, half.value)), "."]
    _, first = curve.points()[0]
    side = "over" if 2 * total_of(first, *TABLES) > first.total else "under"
    beyond = VocabLine(curve.model).tables_pass_half() if curve.setting.key == "vocab" else None
    if beyond and beyond > 1:
        return [*_tables(own, "pass", " half at "), Mention(amount(curve.setting, beyond)), "."]
    if not total_of(own, *TABLES):
        return []
    return _tables(own, "stay", f" {side} half of the model throughout.")


def _no_change(curve: Curve, first: Inventory, last: Inventory) -> Finding:
    key = curve.setting.key
    reason = ""
    if first.active != last.active:
        reason = f"The part that each token uses does: from {short(first.active)} to "
        reason += f"{short(last.active)}."
    elif key == "heads" and first.roles["attention"]:
        reason = "More heads cut the same matrices into thinner slices."
    elif key == "context":
        reason = "This model has no table with a row for each position."
    headline = f"The total does not change with the {noun(curve.setting)}"
    return Finding(f"{headline}: it stays at {exact(first.total)}.", reason)

"""What a sweep found, in plain words."""

from typing import NamedTuple

from ..analyses.crossings import Crossing
from ..analyses.parts import TABLES, parts, total_of
from ..analyses.sweep import Curve
from ..analyses.vocab_line import VocabLine
from ..architecture.settings import Number
from ..inventory import Inventory
from ..numerals import exact, short
from .words import SUBJECTS, Mention, Sentence

SLIVER = 100
"""Norms under one part in this many are passed by everything, which is no news."""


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


def noun(setting: Number) -> str:
    return setting.label if setting.label[1].isupper() else setting.label.lower()


def finding(curve: Curve, found: list[Crossing]) -> Sentence:
    points = curve.points()
    (low, first), (high, last) = points[0], points[-1]
    if low == high:
        return [f"With the other settings as they are, only {amount(curve.setting, low)} will do."]
    if all(at.roles == first.roles for _, at in points):
        return [_no_change(curve, first, last)]
    growth = (
        f"From {exact(low)} to {exact(high)}, "
        f"the total goes from {short(first.total)} to {short(last.total)}."
    )
    return [*_half(curve, found), " ", growth]


def events(found: list[Crossing]) -> list[Event]:
    """The crossings worth a line. Where steps swap the lead back and forth, the first and last."""
    told = []
    for crossing in found:
        pair, at = {crossing.ahead, crossing.behind}, crossing.inventory
        if "rest" in pair and total_of(at, "rest") * SLIVER < at.total:
            continue
        swaps = [other for other in found if {other.ahead, other.behind} == pair]
        if len(swaps) <= 2:
            told.append(Event(crossing, _overtaking(crossing)))
        elif crossing is swaps[0] or crossing is swaps[-1]:
            which = "first" if crossing is swaps[0] else "last"
            aside = f", the {which} of {exact(len(swaps))} changes of lead"
            told.append(Event(crossing, [*_overtaking(crossing), aside]))
    return told


def _overtaking(crossing: Crossing) -> Sentence:
    if crossing.is_half:
        verb = " pass half" if crossing.ahead == "tables" else " fall to half or less"
        return [*_tables(crossing.inventory), verb]
    ahead, behind = (_named(crossing.inventory, key) for key in (crossing.ahead, crossing.behind))
    verb = " overtake " if ahead.text.endswith("s") else " overtakes "
    return [ahead._replace(text=ahead.text.capitalize()), verb, behind]


def _named(inventory: Inventory, key: str) -> Mention:
    mixed = key == "rest" and inventory.roles["other"]
    return Mention("norms and other tensors" if mixed else SUBJECTS[key][0], key)


def _tables(inventory: Inventory) -> Sentence:
    has_head = any(part.key == "head" for part in parts(inventory))
    return [Mention("Embeddings", "embeddings"), *([" and ", Mention("head", "head")] * has_head)]


def _half(curve: Curve, found: list[Crossing]) -> Sentence:
    own = curve.model.inventory
    if half := next((crossing for crossing in found if crossing.is_half), None):
        return [*_overtaking(half), " at ", Mention(amount(curve.setting, half.value)), "."]
    _, first = curve.points()[0]
    side = "over" if 2 * total_of(first, *TABLES) > first.total else "under"
    beyond = VocabLine(curve.model).tables_pass_half() if curve.setting.key == "vocab" else None
    if beyond and beyond > 1:
        return [*_tables(own), " pass half at ", Mention(amount(curve.setting, beyond)), "."]
    return [*_tables(own), f" stay {side} half of the model throughout."]


def _no_change(curve: Curve, first: Inventory, last: Inventory) -> str:
    key = curve.setting.key
    reason = ""
    if first.active != last.active:
        reason = f" The part that each token uses does: from {short(first.active)} to "
        reason += f"{short(last.active)}."
    elif key == "heads" and first.roles["attention"]:
        reason = " More heads cut the same matrices into thinner slices."
    elif key == "context":
        reason = " This model has no table with a row for each position."
    return (
        f"The total does not change with the {noun(curve.setting)}: "
        f"it stays at {exact(first.total)}.{reason}"
    )

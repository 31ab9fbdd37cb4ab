"""Names that tell compared models apart, and what a comparison finds."""

from collections.abc import Sequence
from typing import NamedTuple

from ..analyses.comparison import differing_settings, role_rows
from ..analyses.overview import MEASURES
from ..analyses.parts import GROUPS, total_of
from ..architecture.model import Model
from ..architecture.settings import SETTINGS, Choice, Switch, Value, show
from ..numerals import exact, percent
from .words import SUBJECTS, Mention, Sentence

MOST_NAMED = 3


class Name(NamedTuple):
    title: str
    variant: str = ""

    def __str__(self) -> str:
        return f"{self.title} ({self.variant})" if self.variant else self.title


def names(models: Sequence[Model], titles: Sequence[str] = ()) -> list[Name]:
    """No two are alike."""
    titles = titles or [model.title.replace("your ", "Your ", 1) for model in models]
    found = []
    for model, title in zip(models, titles, strict=True):
        alike = [other for other, its in zip(models, titles, strict=True) if its == title]
        found.append(Name(title, _variant(model, alike)))
    return [
        name._replace(title=f"{name.title} #{place}") if found.count(name) > 1 else name
        for place, name in enumerate(found, start=1)
    ]


def _variant(model: Model, alike: list[Model]) -> str:
    differing = [key for key in differing_settings(alike) if key in model.settings]
    # What merely follows a change, as the FFN follows the width, goes without saying.
    changed = [key for key in differing if any(key in other.changes for other in alike)]
    if any(other.blueprint is not model.blueprint for other in alike):
        telling = [*changed, *differing]
    else:
        telling = changed if len(changed) == 1 else [k for k in changed if k in model.changes]
    keys = list(dict.fromkeys([*telling, *model.changes]))
    if not keys:
        return "unchanged" if any(other.changes for other in alike) else ""
    more = f" and {len(keys) - MOST_NAMED} more" if len(keys) > MOST_NAMED else ""
    return ", ".join(_state(key, model.values[key]) for key in keys[:MOST_NAMED]) + more


def _state(key: str, value: Value) -> str:
    setting = SETTINGS[key]
    if isinstance(setting, Switch):
        return setting.states[int(value)].removeprefix("an ").removeprefix("a ")
    label = setting.label if setting.label[1].isupper() else setting.label.lower()
    return f"{label} {show(value)}"


def setting_text(key: str, value: Value | None) -> str:
    setting = SETTINGS[key]
    if value is None:
        return "–"
    if isinstance(setting, Switch):
        return "On" if value else "Off"
    return setting.options[str(value)] if isinstance(setting, Choice) else show(value)


def finding(models: Sequence[Model], named: Sequence[Name]) -> Sentence:
    """For a pair, how far apart they are and where; for more, the part that varies most."""
    if len(models) == 1:
        return [f"{named[0]} has {exact(models[0].inventory.total)} parameters."]
    if len(models) == 2:
        return _pair(models, named)
    return _widest_gap(models, named)


def _pair(models: Sequence[Model], named: Sequence[Name]) -> Sentence:
    before, after = (model.inventory.total for model in models)
    change = after - before
    if not change:
        same = f"Both have {exact(before)} parameters. "
        return [same, *_widest_gap(models, named)]
    amount = f"{exact(abs(change))} {'more' if change > 0 else 'fewer'}"
    noun = "parameter" if abs(change) == 1 else "parameters"
    sentence: Sentence = [f"{named[1]} has {amount} {noun} than {named[0]}: {_gap(before, after)}."]
    moved = [row for row in role_rows(models) if row.differences[1]]
    most = max(moved, key=lambda row: abs(row.differences[1]))
    measure = MEASURES[most.key]
    where = "the output head" if most.key == "head" else measure.subject
    lead = "All of the difference" if len(moved) == 1 else "The largest difference"
    return [*sentence, f" {lead} is in ", Mention(where, measure.part), "."]


def _gap(before: int, after: int) -> str:
    """31% more; 2.9 times as many; 2% as many"""
    if 2 * after <= before:
        return f"{percent(after, before)} as many"
    if 10 * after < 19 * before:
        return f"{percent(abs(after - before), before)} {'more' if after > before else 'fewer'}"
    whole, tenths = ((2 * n * after + before) // (2 * before) for n in (1, 10))
    return f"{exact(whole) if whole >= 10 else f'{tenths / 10:g}'} times as many"


def _widest_gap(models: Sequence[Model], named: Sequence[Name]) -> Sentence:
    def shares(part: str) -> list[float]:
        return [total_of(model.inventory, part) / model.inventory.total for model in models]

    def held(at: int) -> Sentence:
        inventory, (title, variant) = models[at].inventory, named[at]
        share = percent(total_of(inventory, part), inventory.total)
        return [f"{share} of ", Mention(title), f" ({variant})" if variant else ""]

    part = max(GROUPS, key=lambda part: max(shares(part)) - min(shares(part)))
    found = shares(part)
    if max(found) == min(found):
        return ["Every part has the same share in each."]
    low, high = held(found.index(min(found))), held(found.index(max(found)))
    subject = Mention(SUBJECTS[part][0], part)
    return ["The share of ", subject, " varies most, from ", *low, " to ", *high, "."]

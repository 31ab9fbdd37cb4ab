"""A comparison in words: distinct names, the text of table cells, the finding and caveats."""

from collections.abc import Sequence
from typing import NamedTuple

from ...model.model import Model
from ...model.parts import GROUPS, total_of
from ...model.settings import SETTINGS, Choice, Switch, Value, noun, show
from ...numerals import exact, percent, signed
from ...render.words import SUBJECTS, Finding, Mention, Sentence, label
from ..overview.overview import MEASURES
from .comparison import certainty_of_difference, differing_settings, role_rows

MAX_SETTINGS_IN_NAME = 3
UNKNOWN = "unknown"
SHAPE = {"width", "layers", "heads", "ffn"}


class Name(NamedTuple):
    title: str
    variant: str = ""

    def __str__(self) -> str:
        return f"{self.title} ({self.variant})" if self.variant else self.title


def names(models: Sequence[Model], titles: Sequence[str] = ()) -> list[Name]:
    """A distinct name for each model."""
    titles = titles or [_title(model, models) for model in models]
    found = []
    for model, title in zip(models, titles, strict=True):
        alike = [other for other, its in zip(models, titles, strict=True) if its == title]
        says_it_all = len(alike) == 1 and title == label(model) and _has_own_name(model, models)
        says_it_all &= not model.inventory.is_lower_bound
        found.append(Name(title, "" if says_it_all else _variant(model, alike, models)))
    return [
        name._replace(title=f"{name.title} #{place}") if found.count(name) > 1 else name
        for place, name in enumerate(found, start=1)
    ]


def _has_own_name(model: Model, models: Sequence[Model]) -> bool:
    """With several sizes changed, a model is no longer a variant of the one that it started as.

    Other shapes from the same start are then named in the same way.
    """
    if model.nickname:
        return True
    return bool(SHAPE & model.changes.keys()) and any(
        len(SHAPE & other.changes.keys()) > 1 for other in models if other.title == model.title
    )


def _title(model: Model, models: Sequence[Model]) -> str:
    if _has_own_name(model, models):
        return label(model)
    return model.title.replace("your ", "Your ", 1)


def _variant(model: Model, alike: list[Model], models: Sequence[Model]) -> str:
    if model.inventory.is_lower_bound:
        return "counted in part"
    differing = [key for key in differing_settings(alike) if key in model.settings]
    # Leave out derived settings, such as an FFN width that follows the width.
    changed = [key for key in differing if any(key in other.changes for other in alike)]
    if any(other.blueprint is not model.blueprint for other in alike):
        distinguishing = [*changed, *differing]
    else:
        distinguishing = (
            changed if len(changed) == 1 else [k for k in changed if k in model.changes]
        )
    unnamed = {} if _has_own_name(model, models) else model.changes
    keys = list(dict.fromkeys([*distinguishing, *unnamed]))
    if not keys and not model.changes:
        return "unchanged" if any(other.changes for other in alike) else ""
    keys = keys or list(model.changes)
    more = (
        f" and {len(keys) - MAX_SETTINGS_IN_NAME} more" if len(keys) > MAX_SETTINGS_IN_NAME else ""
    )
    return ", ".join(_state(key, model.value(key)) for key in keys[:MAX_SETTINGS_IN_NAME]) + more


def _state(key: str, value: Value) -> str:
    setting = SETTINGS[key]
    if isinstance(setting, Switch):
        return setting.states[int(value)].removeprefix("an ").removeprefix("a ")
    return f"{noun(setting)} {show(value)}"


def count_text(count: int | None, model: Model) -> str:
    return UNKNOWN if count is None else model.inventory.marked(count)


def difference_text(change: int | None, model: Model, first: Model) -> str:
    certainty = certainty_of_difference(model, first)
    if change is None or certainty == "partial":
        return UNKNOWN
    return signed(change) + " (inferred)" * (certainty == "inferred")


def setting_text(model: Model, key: str) -> str:
    setting, value = SETTINGS[key], model.settings.get(key)
    if value is None:
        return "–" if model.has_config else UNKNOWN
    if isinstance(setting, Switch):
        return "On" if value else "Off"
    return (
        setting.options.get(str(value), str(value)) if isinstance(setting, Choice) else show(value)
    )


def caveats(models: Sequence[Model], named: Sequence[Name]) -> list[str]:
    """Reasons why a checkpoint's count may differ from the real model's."""
    found = []
    for model, (title, _) in zip(models, named, strict=True):
        if model.inventory.is_lower_bound:
            found.append(f"{title} has more parameters than we could count.")
        if model.is_adapter:
            found.append(f"{title} is an adapter, counted without its base model.")
        if model.inventory.certainty == "as printed":
            found.append(f"{title} is counted as printed, without sharing or bare parameters.")
        if model.inventory.certainty == "inferred":
            found.append(f"{title} is counted with a bit width or a buffer that we inferred.")
        if model.checkpoint and model.checkpoint.disagreements:
            held = exact(model.checkpoint.in_files)
            found.append(
                f"{title} is counted by its config, and its files disagree: they have {held}."
            )
        if unclassified := model.inventory.unclassified:
            found.append(f"{title} has {exact(unclassified)} of no known role, under Other.")
        if not model.has_config:
            found.append(f"{title} has no config, so its settings are unknown.")
    return found


def finding(models: Sequence[Model], named: Sequence[Name]) -> Finding:
    """For a pair, how far apart they are and where; for more, the part that varies most."""
    if len(models) == 1:
        return Finding(f"{_size(models[0], named[0])}.")
    if len(models) == 2:
        return _pair(models, named)
    return Finding(_widest_gap(models, named))


def _size(model: Model, name: Name) -> str:
    inventory = model.inventory
    subject = name.title if inventory.is_lower_bound else name  # "At least" follows.
    return f"{subject} has {inventory.marked(inventory.total, noun='parameters')}"


def _pair(models: Sequence[Model], named: Sequence[Name]) -> Finding:
    certainty = certainty_of_difference(*models)
    if certainty == "partial":
        sizes = ", and ".join(map(_size, models, named))
        return Finding(f"{sizes}.", "The difference is unknown.")
    mark = " (inferred)" * (certainty == "inferred")
    before, after = (model.inventory.total for model in models)
    change = after - before
    if not change:
        return Finding(f"Both have {exact(before)} parameters{mark}.", _widest_gap(models, named))
    amount = f"{exact(abs(change))} {'more' if change > 0 else 'fewer'}"
    noun = ("parameter" if abs(change) == 1 else "parameters") + mark
    headline = f"{named[1]} has {amount} {noun} than {named[0]}: {_gap(before, after)}."
    moved = [row for row in role_rows(models) if row.differences[1]]
    most = max(moved, key=lambda row: abs(row.differences[1] or 0))
    measure = MEASURES[most.key]
    where = "the output head" if most.key == "head" else measure.subject
    lead = "All of the difference" if len(moved) == 1 else "The largest difference"
    return Finding(headline, [f"{lead} is in ", Mention(where, measure.part), "."])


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

"""What a comparison finds, in a sentence or two."""

from collections.abc import Sequence

from ...model.model import Model
from ...model.parts import GROUPS, total_of
from ...numerals import exact, percent
from ...render.words import SUBJECTS, Mention, Sentence
from ..overview.overview import MEASURES
from .comparison import certainty_of_difference, role_rows
from .words import Name


def caveats(models: Sequence[Model], named: Sequence[Name]) -> list[str]:
    """Why a checkpoint's figures may not be its model's."""
    found = []
    for model, (title, _) in zip(models, named, strict=True):
        if model.inventory.is_lower_bound:
            found.append(f"{title} has more parameters than we could count.")
        if model.is_adapter:
            found.append(f"{title} is an adapter, counted without its base model.")
        if model.inventory.certainty == "inferred":
            found.append(f"{title} is counted with a bit width that we inferred.")
        if model.checkpoint and model.checkpoint.disagreements:
            found.append(f"{title} is counted by its config, and its files disagree.")
        if unclassified := model.inventory.unclassified:
            found.append(f"{title} has {exact(unclassified)} of no known role, under Other.")
        if not model.has_config:
            found.append(f"{title} has no config, so its settings are unknown.")
    return found


def finding(models: Sequence[Model], named: Sequence[Name]) -> Sentence:
    """For a pair, how far apart they are and where; for more, the part that varies most."""
    if len(models) == 1:
        return [f"{_size(models[0], named[0])}."]
    if len(models) == 2:
        return _pair(models, named)
    return _widest_gap(models, named)


def _size(model: Model, name: Name) -> str:
    inventory = model.inventory
    subject = name.title if inventory.is_lower_bound else name  # The mark says the rest.
    return f"{subject} has {inventory.marked(inventory.total, noun='parameters')}"


def _pair(models: Sequence[Model], named: Sequence[Name]) -> Sentence:
    certainty = certainty_of_difference(*models)
    if certainty == "partial":
        return [f"{', and '.join(map(_size, models, named))}. The difference is unknown."]
    mark = " (inferred)" * (certainty == "inferred")
    before, after = (model.inventory.total for model in models)
    change = after - before
    if not change:
        same = f"Both have {exact(before)} parameters{mark}. "
        return [same, *_widest_gap(models, named)]
    amount = f"{exact(abs(change))} {'more' if change > 0 else 'fewer'}"
    noun = ("parameter" if abs(change) == 1 else "parameters") + mark
    sentence: Sentence = [f"{named[1]} has {amount} {noun} than {named[0]}: {_gap(before, after)}."]
    moved = [row for row in role_rows(models) if row.differences[1]]
    most = max(moved, key=lambda row: abs(row.differences[1] or 0))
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

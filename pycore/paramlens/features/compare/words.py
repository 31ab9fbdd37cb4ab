"""Names that tell compared models apart, and the text of a table's cells."""

from collections.abc import Sequence
from typing import NamedTuple

from ...model.model import Model
from ...model.settings import SETTINGS, Choice, Switch, Value, show
from ...numerals import signed
from .comparison import certainty_of_difference, differing_settings

MOST_NAMED = 3
UNKNOWN = "unknown"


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
    if model.inventory.is_lower_bound:
        return "counted in part"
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
    return ", ".join(_state(key, model.value(key)) for key in keys[:MOST_NAMED]) + more


def _state(key: str, value: Value) -> str:
    setting = SETTINGS[key]
    if isinstance(setting, Switch):
        return setting.states[int(value)].removeprefix("an ").removeprefix("a ")
    label = setting.label if setting.label[1].isupper() else setting.label.lower()
    return f"{label} {show(value)}"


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
    return setting.options[str(value)] if isinstance(setting, Choice) else show(value)

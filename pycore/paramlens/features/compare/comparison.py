"""Models side by side: what each holds by role, and how each differs from the first."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from ...model.editing import edit
from ...model.inventory import Certainty
from ...model.layers import Role
from ...model.model import Model
from ...model.settings import SETTINGS, Switch, Value

ROLE_LABELS: dict[Role, str] = {
    "token_embedding": "Token embeddings",
    "position_embedding": "Position embeddings",
    "attention": "Attention",
    "state_space": "State space",
    "ffn": "Dense feed-forward",
    "experts": "Experts",
    "router": "Routers",
    "head": "Output head",
    "tower": "Towers",
    "norm": "Norms",
    "other": "Other",
}


class Row(NamedTuple):
    key: str
    label: str
    counts: Sequence[int | None]
    """One for each model; None where a checkpoint does not say."""

    @property
    def differences(self) -> list[int | None]:
        return [difference(count, self.counts[0]) for count in self.counts]


def difference(count: int | None, first: int | None) -> int | None:
    return None if count is None or first is None else count - first


def certainty_of_difference(model: Model, first: Model) -> Certainty:
    """The difference from a lower bound is not itself a bound, so it counts as partial."""
    both = model.inventory, first.inventory
    if any(inventory.is_lower_bound for inventory in both):
        return "partial"
    return "exact" if all(inventory.certainty == "exact" for inventory in both) else "inferred"


def active(model: Model) -> int | None:
    return model.inventory.active if model.inventory.active_is_known else None


def role_rows(models: Sequence[Model]) -> list[Row]:
    """Each role that any of the models has, in the order of the bars. A tied head counts as 0."""
    tied = any(model.inventory.head_reuses for model in models)
    rows = (
        Row(role, label, [model.inventory.roles[role] for model in models])
        for role, label in ROLE_LABELS.items()
    )
    return [row for row in rows if any(row.counts) or (tied and row.key == "head")]


def sum_rows(models: Sequence[Model]) -> list[Row]:
    """The total and, where there are experts, what one token uses."""
    rows = [Row("total", "Total", [model.inventory.total for model in models])]
    if any(model.inventory.roles["experts"] for model in models):
        rows.append(Row("active", "Active per token", list(map(active, models))))
    return rows


def differing_settings(models: Sequence[Model]) -> dict[str, list[Value | None]]:
    """Each model's value, or None where it has no such setting, or no config to tell us."""
    settings = [model.settings for model in models]
    values = {key: [own.get(key) for own in settings] for key in SETTINGS}
    known = [model.has_config for model in models]
    return {key: row for key, row in values.items() if len(set(compress(row, known))) > 1}


def are_variants(models: Sequence[Model]) -> bool:
    """Whether these are several forms of one model, whose sizes are then worth seeing to scale."""
    return len(models) > 1 and len({model.title for model in models}) == 1


def switches(model: Model) -> list[Switch]:
    return [setting for key in model.settings if isinstance(setting := SETTINGS[key], Switch)]


def flipped(model: Model, switch: Switch) -> Model:
    return edit(model, {switch.key: 1 - model.value(switch.key)})

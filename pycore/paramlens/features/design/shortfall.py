"""Why nothing fits a budget, and the changes after which something does."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model import fields as f
from ...model.model import Model
from ...model.settings import MILLION, SETTINGS, Value
from ...numerals import exact, short, up_to_three_figures
from .brief import LARGEST, SIZES, Brief, Budget, unrounded
from .grid import GRIDS, Grid
from .proportions import Proportions

ROUND_SIZES = {
    "vocab": (128_000, 64_000, 32_000, 16_000, 8000, 4000, 1024, 256),
    "context": (4096, 1024, 256),
}


class Remedy(NamedTuple):
    advice: str
    key: str
    """A setting, "budget" or "count"."""
    value: Value | None
    """None removes a pin."""


class Shortfall(NamedTuple):
    reason: str
    remedies: list[Remedy]

    def __str__(self) -> str:
        ways = ", or ".join(remedy.advice for remedy in self.remedies)
        return f"{self.reason} To make it fit, {ways}." if ways else self.reason


def shortfall(brief: Brief, budget: Budget) -> Shortfall:
    smallest = _smallest(brief)
    return Shortfall(_reason(smallest, budget), list(_remedies(brief, budget, smallest)))


def _smallest(brief: Brief, grid: Grid = GRIDS[-1]) -> Model:
    family = Proportions(brief)
    widths = grid.widths(family)
    if not widths:
        key = max(brief.fixed.keys() & SIZES, key=brief.fixed.__getitem__, default="width")
        advice = f" Lower or free {key}." if key in brief.fixed else ""
        reason = f"Heads of these sizes need a width above the limit of {exact(MILLION)}.{advice}"
        raise ModelError(Problem(key, reason))
    width = next((width for width in widths if grid.allows(family, width)), widths[0])
    return family.model(*grid.least(family, width))


def _reason(model: Model, budget: Budget) -> str:
    inventory, values = model.inventory, model.values
    roles, least = inventory.roles, budget.spent_on(inventory)
    shape = f"{exact(values[f.width])} wide with {exact(values[f.layers])} layer"
    figure = exact if short(least) == short(budget.limit) else short
    reason = (
        f"Nothing fits in {budget}. The smallest shape, {shape}{'s' * (values[f.layers] != 1)}, "
        f"has {figure(least)}"
    )
    tables = "the two tables alone are" if roles["head"] else "the token table alone is"
    causes = [(roles["tower"], "the towers alone are")]
    if budget.counts != "non-embedding" and roles["token_embedding"]:
        causes += [(roles["token_embedding"] + roles["head"], tables)]
        causes += [(roles["position_embedding"], "the position table alone is")]
    size, cause = max(causes)
    return f"{reason}; {cause} {short(size)}." if 3 * size >= least else f"{reason}."


def _remedies(brief: Brief, budget: Budget, smallest: Model) -> Iterator[Remedy]:
    """Each is tried, on its own, before it is offered."""
    settings = smallest.settings

    def fits(pins: Mapping[str, Value], grid: Grid = GRIDS[-1]) -> bool:
        try:
            model = _smallest(Brief(brief.like, pins), grid)
        except ModelError:  # One pin may be what reconciles two others.
            return False
        return budget.spent_on(model.inventory) <= budget.limit

    if settings.get("tied") == 0 and fits(brief.pins | {"tied": 1}):
        yield Remedy("tie the head to the token table", "tied", 1)
    for key, sizes in ROUND_SIZES.items():
        smaller = [n for n in sizes if key in settings and n < smallest.value(key)]
        if smaller and fits(brief.pins | {key: smaller[-1]}):
            # Prefer a size that leaves room for a usual shape to one that only just fits.
            size = next(n for g in (GRIDS[0], GRIDS[-1]) for n in smaller
                        if fits(brief.pins | {key: n}, g))  # fmt: skip
            yield Remedy(f"cut the {SETTINGS[key].label.lower()} to {exact(size)}", key, size)
    for key in brief.pins:
        if key in SIZES and fits({k: pin for k, pin in brief.pins.items() if k != key}):
            yield Remedy(f"free the {SETTINGS[key].label.lower()}", key, None)
    if Budget(budget.limit, "active").spent_on(smallest.inventory) <= budget.limit:
        yield Remedy("count only active parameters", "count", "active")
    if (enough := up_to_three_figures(budget.spent_on(smallest.inventory))) <= LARGEST:
        yield Remedy(f"raise the budget to at least {unrounded(enough)}", "budget", enough)

"""What a live figure shows for one model, wherever it is: `View` in static/js/types.d.ts."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from ...features.count.bar import bar_html
from ...features.count.effect import effect_html
from ...features.count.table import conventions_html, table_html, tensor_rows
from ...model.blueprint import CLASSIFYING
from ...model.model import Model
from ...model.settings import MAIN_SWITCHES, SETTINGS, Number, Setting, Switch, show
from ...model.valid_values import stops
from ...numerals import exact
from ...render import words
from ...render.controls import size_buttons
from ...render.markup import Markup, join
from ...render.notes import credit_html, notes_html
from ...sources.links import to_link

View = dict[str, Any]


def view(model: Model, changed: Iterable[str] = (), before: Model | None = None) -> View:
    """All but the tensors' rows. Settings in `changed` say their effect since `before`."""
    inventory = model.inventory
    headline, detail = words.finding(model)
    flipped = [SETTINGS[key] for key in changed if key in model.blueprint.settings]
    return {
        "link": to_link(model),
        "total": str(inventory.total),
        "size": "" if words.is_custom(model.base) else model.name or "",
        "slots": {
            "headline": words.as_html(headline),
            "detail": words.as_html(detail),
            "total": words.total_html(inventory),
            "name": join(f"parameters in {words.describe(model)}"),
            "label": join(words.label(model)),
            "sizes": size_buttons(model.name),
            "bar": bar_html(inventory),
            "notes": notes_html(model),
            "table": table_html(inventory, tensors=False),
            "credit": credit_html(model),
            "conventions": conventions_html(model),
        },
        "flips": {s.key: _effect(model, s, before) for s in flipped},
        "fields": {key: _field(model, key) for key in _editable(model)},
    }


def complete_view(model: Model) -> View:
    return view(model, MAIN_SWITCHES) | extras(model, ("tensors",))


def extras(model: Model, names: Collection[str]) -> View:
    """The parts of a view that are only drawn when they are asked for, to keep a drag quick."""
    return {"tensors": tensor_rows(model.inventory)} if "tensors" in names else {}


def _effect(model: Model, setting: Setting, before: Model | None) -> Markup:
    if isinstance(setting, Switch):
        return words.flip_html(model, setting)
    return effect_html(before, model, setting.key) if before else Markup()


def _editable(model: Model) -> list[str]:
    """Its settings, and those that are off but can be turned on."""
    is_built = model.blueprint.is_from_transformers
    can_classify = is_built and CLASSIFYING in model.family.tasks.values()
    return [*model.settings, *["lora"] * is_built, *["labels"] * can_classify]


def _field(model: Model, key: str) -> dict[str, Any]:
    setting, value = SETTINGS[key], model.value(key)
    field: dict[str, Any] = {"text": show(value)}
    if isinstance(setting, Number):
        # A typed value beyond the slider's range becomes its last stop.
        off = () if model.blueprint is model.source or key != "labels" else (0,)
        field["stops"], field["at"] = _slider(value, *stops(model, setting), *off)
    if key in model.blueprint.can_follow:
        field |= {"rule": model.blueprint.can_follow[key].text, "follows": model.follows(key)}
    return field


@lru_cache(maxsize=64)
def _slider(value: int, *others: int) -> tuple[str, int]:
    """The stops as text, and the position of `value`. A drag leaves most sliders as they were."""
    values = sorted({value, *others})
    return " ".join(map(exact, values)), values.index(value)

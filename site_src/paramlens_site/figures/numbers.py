"""A computed number for a sentence: `gpt2 tied=0 | embeddings+head percent`."""

from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from paramlens import numerals
from paramlens.errors import ModelError, Problem, closest, quote
from paramlens.features.count.conventions import conventions
from paramlens.model.editing import each_once
from paramlens.model.inventory import Tensor
from paramlens.model.model import Model
from paramlens.model.parts import GROUPS, parts, total_of
from paramlens.sources.links import Params, from_params

from .blocks import starting_point

FORMS = {"exact": numerals.exact, "short": numerals.short, "words": numerals.in_words}
EXAMPLE = "as in `paramlens: gpt2 tied=0 | attention percent`"


def number(text: str, named: Mapping[str, Params], folder: Path) -> str:
    # In a table, the bar has to be written with a backslash before it.
    subject, _, question = text.replace("\\|", "|").partition("|")
    model = _model(subject.split(), named, folder)
    words = question.replace(" + ", "+").split()
    form = words.pop() if words and words[-1] in (*FORMS, "percent") else "exact"
    if len(words) > 1:
        _refuse(f"A number's form is exact, short, words or percent, not {quote(words[-1])}.")
    inventory, value = model.inventory, _sum(model, (words or ["total"])[0].split("+"))
    if form != "percent":
        return inventory.marked(value, FORMS[form])
    if inventory.is_lower_bound:
        total = inventory.marked(inventory.total)
        _refuse(f"This model's total is {total}, so we cannot give a share of it.")
    return inventory.heading(numerals.percent(value, inventory.total))


def _sum(model: Model, names: list[str]) -> int:
    """Each tensor once, however many of the names cover it."""
    values = {name: _quantity(model, name) for name in names}
    if len(names) == 1:
        return values[names[0]]
    covered = _tensors(model)
    others = [name for name in names if name not in covered]
    if active := [name for name in others if name.startswith("active")]:
        _refuse(f"{quote(active[0])} already takes from every part, so it cannot be in a sum.")
    tensors = {tensor for name in names for tensor in covered.get(name, ())}
    return sum(tensor.total for tensor in tensors) + sum(values[name] for name in others)


def _tensors(model: Model) -> dict[str, list[Tensor]]:
    """What each name covers, if that is whole tensors."""
    inventory = model.inventory

    def without(*roles: str) -> list[Tensor]:
        return [tensor for tensor in inventory.tensors if tensor.role not in roles]

    return {
        **{c.key: without(*c.leaves_out) for c in conventions(model) if c.leaves_out},
        **{role: [t for t in inventory.tensors if t.role == role] for role in inventory.roles},
        **{key: [] for key in GROUPS},
        **{part.key: part.tensors for part in parts(inventory)},
        "total": without(),
        **({} if inventory.idle else {"active": without()}),
    }


def _model(words: list[str], named: Mapping[str, Params], folder: Path) -> Model:
    if not words or any("=" not in word for word in words[1:]):
        _refuse(f"Name a model, then settings, then | and what to show, {EXAMPLE}.")
    source, *settings = words
    start = named.get(source) or starting_point(source, folder)
    pairs = (word.partition("=")[::2] for word in settings)
    return from_params({**start, **each_once(pairs)})


def _quantity(model: Model, name: str) -> int:
    inventory = model.inventory
    if name == "active" and not inventory.active_is_known:
        _refuse("These files alone do not tell how many parameters each token uses.")
    # Where a part and a setting share a name, as ffn does, the part has it.
    known: dict[str, int] = {
        **{f"setting.{k}": value for k, value in model.settings.items() if isinstance(value, int)},
        **{k: value for k, value in model.settings.items() if isinstance(value, int)},
        **{convention.key: convention.value for convention in conventions(model)},
        **{str(role): count for role, count in inventory.roles.items()},
        **{part: total_of(inventory, part) for part in GROUPS},
        "total": inventory.total,
        "active": inventory.active,
    }
    if known.get(name) is None:
        meant = closest(name, known)
        advice = f"Did you mean {quote(meant)}?" if meant else f"Try total, {', '.join(GROUPS)}."
        _refuse(f"This model has no number {quote(name)}. {advice}")
    return known[name]


def _refuse(message: str) -> NoReturn:
    raise ModelError(Problem("number", message))

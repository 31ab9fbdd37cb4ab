"""A computed number for a sentence: `gpt2 tied=0 | embeddings+head percent`, or a ratio."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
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
RATIO_EXAMPLE = "as in `paramlens: gpt2 | ffn / attention` or `paramlens: gpt2-xl / gpt2`"
MULTIPLES = ("three", "four", "five", "six", "seven", "eight", "nine", "ten")
RATIO_WORDS = {
    Fraction(1, 2): "half",
    Fraction(2): "twice",
    **{Fraction(value): f"{word} times" for value, word in enumerate(MULTIPLES, 3)},
}


def number(text: str, named: Mapping[str, Params], folder: Path) -> str:
    # In a table, the bar has to be written with a backslash before it.
    subject, _, question = text.replace("\\|", "|").partition("|")
    # A path has slashes too, so the one between two models has spaces around it.
    models = [_model(side.split(), named, folder) for side in re.split(r"\s/\s", subject)]
    words = re.sub(r"\s*([+/])\s*", r"\1", question).split()
    form = words.pop() if words and words[-1] in (*FORMS, "percent", "times") else ""
    if len(words) > 1:
        forms = "exact, short, words, percent or times"
        _refuse(f"A number's form is {forms}, not {quote(words[-1])}.")
    quantities = [side.split("+") for side in (words or ["total"])[0].split("/")]
    if len(models) > 1 or len(quantities) > 1 or form == "times":
        return _ratio(models, quantities, form or "times")
    inventory, value = models[0].inventory, _sum(models[0], quantities[0])
    if form != "percent":
        return inventory.marked(value, FORMS[form or "exact"])
    if inventory.is_lower_bound:
        total = inventory.marked(inventory.total)
        _refuse(f"This model's total is {total}, so we cannot give a share of it.")
    return inventory.heading(numerals.percent(value, inventory.total))


def _ratio(models: list[Model], quantities: list[list[str]], form: str) -> str:
    """A model or a quantity that is named once is on both sides."""
    if max(len(models), len(quantities)) != 2:
        _refuse(f"A ratio is of two quantities or two models, {RATIO_EXAMPLE}.")
    if form not in ("times", "words", "percent"):
        _refuse(f"A ratio's form is times, words or percent, not {quote(form)}.")
    for inventory in (model.inventory for model in models):
        if inventory.is_lower_bound:
            total = inventory.marked(inventory.total)
            _refuse(f"This model's total is {total}, so we cannot give a ratio.")
    above, below = (_sum(models[side], quantities[side]) for side in (0, -1))
    if not below:
        name = quote("+".join(quantities[-1]))
        _refuse(f"{name} is 0 in {models[-1].title}, so nothing can be divided by it.")
    text = ratio_text(above, below, form)
    for inventory in {model.inventory.certainty: model.inventory for model in models}.values():
        text = inventory.heading(text)
    return text


def ratio_text(above: int, below: int, form: str) -> str:
    """2.0×, twice or 200%. A word stands for a ratio only if it is within 1% of it."""
    ratio = Fraction(above, below)
    if form == "percent":
        return numerals.percent(above, below) if ratio <= 1 else _rounded(ratio, 0, 100) + "%"
    for value, word in RATIO_WORDS.items() if form == "words" else ():
        if abs(ratio - value) * 100 <= value:
            return word
    decimals = 0
    while 0 < ratio * 10**decimals < Fraction(199, 20):  # Two figures at least: 0.31, 2.0, 13.
        decimals += 1
    return _rounded(ratio, decimals) + ("×" if form == "times" else " times")


def _rounded(ratio: Fraction, decimals: int, scale: int = 1) -> str:
    """With more decimals if two unequal numbers would look equal."""
    while True:
        unit = 10**decimals
        units = int(ratio * scale * unit + Fraction(1, 2))
        if units != scale * unit or ratio == 1:
            return f"{Decimal(units).scaleb(-decimals):,f}"
        decimals += 1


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

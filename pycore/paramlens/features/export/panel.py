"""Take it away. Options: `format`, and `type`, to use where the model's own cannot express it."""

import re
from collections.abc import Mapping

from ...errors import Inexpressible, with_and
from ...families import PLAIN_DECODERS
from ...model.editing import edit
from ...model.model import Model
from ...model.registry import find_family
from ...model.settings import SETTINGS, Choice, Switch, Value, noun
from ...numerals import exact, short, up_to_three_figures
from ...render.controls import button, segmented, takeaway
from ...render.markup import Markup, el, join, opening_chip
from ...render.options import Options
from ...sources.links import to_link
from .formats import FORMATS, export, ways_round
from .result import Export

TRAINERS = ("nanogpt", "raschka")
"""The formats that Design can aim at."""
_SETTING = rf"\b({'|'.join(SETTINGS)})=(\w+)"


def controls(model: Model, options: Options) -> Markup:
    picker = segmented(options, "format", "Format", {key: f.label for key, f in FORMATS.items()})
    is_known = options.text("type") in ("", *PLAIN_DECODERS)
    return join(
        picker, None if is_known else button(options, "type", "", "Use the model’s own type")
    )


def body(model: Model, options: Options) -> Markup:
    name, fallback = (
        options.choice("format", FORMATS),
        options.choice("type", ("", *PLAIN_DECODERS)),
    )
    try:
        return _exported(export(model, name))
    except Inexpressible as refusal:
        if fallback and name == "transformers":
            try:
                return _exported(export(model, name, fallback))
            except Inexpressible:
                pass  # It was chosen for an earlier model.
        return _refused(model, options, name, refusal)


def _exported(result: Export) -> Markup:
    file = el("div", takeaway(result.text, result.filename))
    if not result.usage:
        return el("div.export", file, data_key="table")
    notes = (el("p.note", _typeset(note)) for note in result.notes)
    return el(
        "div.export",
        el("div", el("h3", f"Save this as {result.filename}"), file),
        el("div", el("h3", "Then build it in Python"), takeaway(result.usage), notes),
        data_key="config",
    )


def _refused(model: Model, options: Options, name: str, refusal: Inexpressible) -> Markup:
    ways = ways_round(model, name, None, refusal)
    reasons = dict.fromkeys(problem.message for problem in refusal.problems)
    chips = [
        button(
            options,
            "format",
            "" if key == "transformers" else key,
            f"Export for {FORMATS[key].label}",
        )
        for key in ways.formats
    ]
    if ways.model_type and (family := find_family(ways.model_type)):
        link = f"{to_link(model)}&export.format=transformers&export.type={ways.model_type}"
        chips.insert(0, opening_chip(link, f"Export as {family.title} (same tensors)"))
    if ways.settings:
        fixed = edit(model, ways.settings)
        chips.append(opening_chip(to_link(fixed), _change(model, fixed, ways.settings)))
    if name in TRAINERS and "vocab" in model.settings:
        budget = short(up_to_three_figures(model.inventory.total))
        link = f"view=design&design.trainer={name}&design.budget={budget}&design.count="
        label = f"Design for {FORMATS[name].label} within {budget}"
        chips.append(el("a.chip.design-onward", label, href=f"#{link}", data_opens=True))
    chips = chips or [button(options, "format", "csv", "Export its table as CSV")]
    said = (el("p.takeaway", _typeset(_plain(reason))) for reason in reasons)
    return el("div.export-refusal", said, el("p.chips", chips), data_key="refusal", role="status")


def _change(model: Model, fixed: Model, settings: Mapping[str, Value]) -> str:
    """Use an untied head: 124M becomes 163M"""
    listed = with_and(_in_words(key, str(value)) for key, value in settings.items())
    before, after = model.inventory.total, fixed.inventory.total
    form = exact if short(before) == short(after) else short
    cost = "the total stays" if before == after else f"{form(before)} becomes {form(after)}"
    return f"Use {listed}: {cost}"


def _plain(refusal: str) -> str:
    """The terminal's key=value is for typing, and the page has no place to type it."""
    refusal = re.sub(rf"(?<=cannot express )(?={_SETTING})", "a model with ", refusal)
    return re.sub(_SETTING, lambda found: _in_words(*found.groups()), refusal)


def _in_words(key: str, value: str) -> str:
    """A setting as the page's controls name it: a tied head; FFN width 2,048."""
    setting = SETTINGS[key]
    if isinstance(setting, Switch):
        return setting.states[value == "1"]
    name = noun(setting)
    if isinstance(setting, Choice):
        return f"{name} “{setting.options.get(value, value)}”"
    return f"{name} {exact(int(value)) if value.isdecimal() else value}"


def _typeset(sentence: str) -> Markup:
    """With curly apostrophes, and each key=value set as code."""
    words = sentence.replace("'", "’").split(" ")
    return join((_code(word) if "=" in word else word for word in words), separator=" ")


def _code(word: str) -> Markup:
    setting = word.rstrip(".,:")
    return join(el("code", setting), word[len(setting) :])

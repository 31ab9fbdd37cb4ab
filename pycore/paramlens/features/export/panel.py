"""Take it away. Options: `format`, and `type`, to use where the model's own cannot express it."""

from ...errors import Inexpressible
from ...families import PLAIN_DECODERS
from ...model.editing import edit
from ...model.model import Model
from ...model.registry import find_family
from ...render.controls import button, segmented, takeaway
from ...render.markup import Markup, el, join
from ...render.options import Options
from ...sources.links import to_link
from .formats import FORMATS, export, ways_round
from .result import Export, spelled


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
        chips.insert(0, _opens(link, f"Export as {family.title} (same tensors)"))
    if ways.settings:
        chips.append(_opens(to_link(edit(model, ways.settings)), f"Set {spelled(ways.settings)}"))
    chips = chips or [button(options, "format", "csv", "Export its table as CSV")]
    said = (el("p.takeaway", _typeset(reason)) for reason in reasons)
    return el("div.export-refusal", said, el("p.chips", chips), data_key="refusal", role="status")


def _opens(link: str, label: str) -> Markup:
    return el("a.chip", label, href=f"#{link}", data_opens=True)


def _typeset(sentence: str) -> Markup:
    """With curly apostrophes, and each key=value set as code."""
    words = sentence.replace("'", "’").split(" ")
    return join((_code(word) if "=" in word else word for word in words), separator=" ")


def _code(word: str) -> Markup:
    setting = word.rstrip(".,:")
    return join(el("code", setting), word[len(setting) :])

"""Take it away. Options: `format`, and `type`, to use where the model's own cannot express it."""

from ...errors import Inexpressible
from ...families import PLAIN_DECODERS
from ...model.editing import edit
from ...model.model import Model
from ...model.registry import find_family
from ...render.controls import button, segmented, takeaway
from ...render.markup import escape
from ...render.options import Options
from ...sources.links import to_link
from .formats import FORMATS, export, ways_round
from .result import Export, spelled


def controls(model: Model, options: Options) -> str:
    picker = segmented(options, "format", "Format", {key: f.label for key, f in FORMATS.items()})
    is_known = options.text("type") in ("", *PLAIN_DECODERS)
    return picker if is_known else picker + button(options, "type", "", "Use the model’s own type")


def body(model: Model, options: Options) -> str:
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


def _exported(result: Export) -> str:
    file = f"<div>{takeaway(result.text, result.filename)}</div>"
    if not result.usage:
        return f'<div class="export" data-key="table">{file}</div>'
    notes = "".join(f'<p class="note">{_words(note)}</p>' for note in result.notes)
    return (
        f'<div class="export" data-key="config"><div><h3>Save this as {result.filename}</h3>{file}'
        f"</div><div><h3>Then build it in Python</h3>"
        f"{takeaway(result.usage)}{notes}</div></div>"
    )


def _refused(model: Model, options: Options, name: str, refusal: Inexpressible) -> str:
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
    said = "".join(f'<p class="takeaway">{_words(reason)}</p>' for reason in reasons)
    return (
        f'<div class="export-refusal" data-key="refusal" role="status">{said}'
        f'<p class="chips">{"".join(chips)}</p></div>'
    )


def _opens(link: str, label: str) -> str:
    return f'<a class="chip" href="#{escape(link)}" data-opens>{escape(label)}</a>'


def _words(sentence: str) -> str:
    """With a typographer's apostrophes, and each key=value set as code."""
    words = escape(sentence.replace("'", "’")).split(" ")
    return " ".join(_code(word) if "=" in word else word for word in words)


def _code(word: str) -> str:
    setting = word.rstrip(".,:")
    return f"<code>{setting}</code>{word[len(setting) :]}"

"""What to know about a total, and where a preset's figures come from."""

from ..model.editing import idle_settings, statement
from ..model.model import Model
from ..model.valid_values import broken_rules
from ..sources.presets import entries
from .markup import Markup, el, join
from .words import CAVEATS, trainable

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"


def notes(model: Model) -> list[str]:
    """A preset's note describes the released model, so it is dropped once a setting changes."""
    own = entries()[model.name].note if model.name and not model.changes else ""
    uneven = (
        f"{statement(model, rule)} They do not, but transformers builds the model all the same."
        for rule in broken_rules(model)
        if not model.name
    )
    others = [*([own] if own else []), *_on_files(model), *uneven, *model.blueprint.notes]
    return [*model.blueprint.warnings, *([trainable(model)] if model.lora else []), *others]


def warnings(model: Model) -> list[str]:
    """What belongs beside the total, such as what was given but not counted."""
    return [*model.blueprint.warnings, *file_warnings(model), *idle_settings(model)]


def file_warnings(model: Model) -> list[str]:
    if not model.checkpoint:
        return []
    from ..sources.checkpoints.wording import warnings_on

    return warnings_on(model.checkpoint, model.inventory)


def caveat(model: Model) -> str:
    """For a figure that is shown without its model's notes."""
    return " ".join([CAVEATS[model.inventory.certainty], *file_warnings(model)]).strip()


def all_notes(model: Model) -> list[str]:
    """Includes settings that have no effect. The page omits those: they would shift a slider."""
    return list(dict.fromkeys([*warnings(model), *notes(model)]))


def _on_files(model: Model) -> list[str]:
    if not model.opened or model.changes:
        return []
    from ..sources.checkpoints.wording import notes_on

    return notes_on(model.opened, model.inventory)


def notes_html(model: Model, *, everything: bool = False) -> Markup:
    shown = all_notes(model) if everything else notes(model)
    return join(el("li", note) for note in shown)


def month(released: str) -> str:
    """Feb 2019"""
    return f"{MONTHS.split()[int(released[5:7]) - 1]} {released[:4]}"


def credit_html(model: Model) -> Markup:
    if model.opened and model.opened.is_printed:
        return join("From the text of print(model).")
    if model.opened and model.opened.is_live:
        return join(f"From a live {model.opened.contents.format} model’s shapes.")
    if model.opened and not model.opened.has_config:
        return join(f"From the {model.opened.contents.format} header alone.")
    if model.blueprint.dialect:
        return join(f"From your config for {model.blueprint.dialect}.")
    if not model.name:
        model_type = el("code", model.family.model_type)
        return join("From your config, read as transformers’ ", model_type, ".")
    entry = entries()[model.name]
    source = el("a", "Source", href=entry.source, target="_blank", rel="noreferrer")
    credit = f"{entry.title}: {entry.publisher}, {month(entry.released)}."
    return join("Starting from " if model.changes else "", credit, entry.source and (" ", source))

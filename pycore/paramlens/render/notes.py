"""What to know about a total, and where a preset's figures come from."""

from ..model.editing import idle_settings, statement
from ..model.model import Model
from ..model.valid_values import broken_rules
from ..sources.presets import entries
from .markup import escape

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"


def notes(model: Model) -> list[str]:
    """A preset's own note is about the model as released, so it goes once a setting changes."""
    own = entries()[model.name].note if model.name and not model.changes else ""
    uneven = (
        f"{statement(model, rule)} They do not, but transformers builds the model all the same."
        for rule in broken_rules(model)
        if not model.name
    )
    others = [*([own] if own else []), *_on_files(model), *uneven, *model.blueprint.notes]
    return [*model.blueprint.warnings, *others]


def warnings(model: Model) -> list[str]:
    """What was given but not counted."""
    return [*model.blueprint.warnings, *idle_settings(model)]


def all_notes(model: Model) -> list[str]:
    """With idle settings too. In the page, such a note would move a slider during its drag."""
    return list(dict.fromkeys([*warnings(model), *notes(model)]))


def _on_files(model: Model) -> list[str]:
    if not model.opened or model.changes:
        return []
    from ..sources.checkpoints.notes import notes_on

    return notes_on(model.opened, model.inventory)


def notes_html(model: Model, *, everything: bool = False) -> str:
    shown = all_notes(model) if everything else notes(model)
    return "".join(f"<li>{escape(note)}</li>" for note in shown)


def month(released: str) -> str:
    """Feb 2019"""
    return f"{MONTHS.split()[int(released[5:7]) - 1]} {released[:4]}"


def credit_html(model: Model) -> str:
    if model.opened and not model.has_config:
        return f"From the {escape(model.opened.contents.format)} header alone."
    if not model.name:
        return f"From your config, read as transformers’ <code>{model.family.model_type}</code>."
    entry = entries()[model.name]
    source = f' <a href="{escape(entry.source)}" target="_blank" rel="noreferrer">Source</a>'
    return (
        f"{'Starting from ' if model.changes else ''}{escape(entry.title)}: "
        f"{escape(entry.publisher)}, {month(entry.released)}.{source if entry.source else ''}"
    )

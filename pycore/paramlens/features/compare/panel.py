"""Up to six pinned models side by side, or one model before and after a switch."""

from ...model.model import Model
from ...render import words
from ...render.controls import select, sets
from ...render.markup import escape
from ...render.options import Options
from ...render.svg import Drawing, Theme
from ...sources.links import to_link
from ...sources.pins import MOST_PINS, write_pins
from .bars import Bar, bar_html, bars, legend_html
from .controls import controls
from .finding import caveats, finding
from .image import comparison_drawing
from .lineup import Lineup, checked_lineup
from .table import differences_html, name_html, settings_html

__all__ = ["body", "controls", "drawing"]


def body(model: Model, options: Options) -> str:
    lineup = checked_lineup(model, options)
    models, names = lineup.models, lineup.names
    alerts = "".join(f'<p class="alert" role="alert">{escape(p)}</p>' for p in lineup.problems)
    advice = escape(" ".join([*caveats(models, names), _advice(lineup)]))
    rows = "".join(
        _row(place, bar, lineup, options)
        for place, bar in enumerate(bars(models, names, lineup.bars == "absolute"))
    )
    return (
        f'<div data-key="alerts">{alerts}</div>'
        f'<p class="takeaway">{words.as_html(finding(models, names))}</p>'
        f'<ol class="compare-bars">{rows}</ol>{legend_html(models)}'
        f'<p class="note" role="status">{advice}</p>{_table(lineup, options)}'
    )


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    lineup = checked_lineup(model, options)
    drawn = comparison_drawing(lineup.models, lineup.names, lineup.bars == "absolute", theme)
    return drawn._replace(note=" ".join([*lineup.problems, drawn.note]))


def _row(place: int, bar: Bar, lineup: Lineup, options: Options) -> str:
    model, name = lineup.models[place], escape(str(bar.name))

    def action(pins: list[Model], label: str, face: str) -> str:
        return (
            f'<button type="button" {sets(options, "models", write_pins(pins))} '
            f'aria-label="{label}" title="{label}">{face}</button>'
        )

    others = [pin for pin in lineup.kept if pin is not model]
    if lineup.switch:
        actions = f"<small>{'After' if place else 'Before'}</small>"
    elif model in lineup.pins:
        first = action([model, *others], f"Compare the others with {name}", "↑") if place else ""
        rest = [pin for pin in lineup.pins if pin is not model]
        actions = first + action(rest, f"Remove {name}", "×")
    else:
        pins = lineup.kept if model in lineup.kept else [*lineup.kept, model]
        actions = action(pins, f"Pin {name}", "Pin")
    return (
        f'<li><p><a href="#{escape(to_link(model))}" data-opens>{name_html(bar.name)}</a> '
        f'<span class="size">{bar.size}</span></p><p class="actions">{actions}</p>'
        f"{bar_html(bar)}</li>"
    )


def _advice(lineup: Lineup) -> str:
    if lineup.switch:
        state = lineup.models[1].value(lineup.switch.key)
        return f"With this switch {'on' if state else 'off'}, {lineup.switch.effects[state]}."
    if not lineup.pins:
        return "These are suggestions. Pin this model, then change anything to see the difference."
    if len(lineup.models) == 1:
        return "Now change any setting or open another model, and it appears here beside the pin."
    if len(lineup.pins) == MOST_PINS:
        return "Six models are pinned, which is the most. Remove one to pin another."
    return "Differences are against the first model."


def _table(lineup: Lineup, options: Options) -> str:
    """A phone has room for the first model and one other."""
    models, names = lineup.models, lineup.names
    if len(models) == 1:
        return ""
    menu = ""
    if options.narrow and len(models) > 2:
        places = {str(place): str(name) for place, name in enumerate(names[1:], start=2)}
        other = int(options.text("column")) - 1 if options.text("column") in places else 1
        menu = select(options, "column", f"Differences from {names[0]}", places)
        models, names = [models[0], models[other]], [names[0], names[other]]
    opened = bool(lineup.pins or lineup.switch)
    return differences_html(models, names, opened, menu) + settings_html(models, names, opened)

"""A figure inside an article, controls and all. static/js/live.js redraws it when it is touched."""

import re

from ...errors import ModelError
from ...features.count.bar import bar_html
from ...model.model import Model
from ...model.settings import SETTINGS, Choice, Number, show
from ...model.valid_values import stops
from ...render import words
from ...render.markup import escape
from ...render.notes import notes_html
from ...sources.links import Params
from ...sources.presets import preset
from .link import OF_MANY_MODELS, Link, fragment
from .panels import draw_panel

SIZES = {"gpt2": "Small", "gpt2-medium": "Medium", "gpt2-large": "Large", "gpt2-xl": "XL"}


def live(params: Params, narrow: bool) -> dict[str, str]:
    """`Live` in static/js/types.d.ts."""
    try:
        link = Link.of(params)
        return {"html": live_html(link, narrow), "link": fragment(link.subject())}
    except ModelError as error:
        return {"problem": str(error)}


def live_html(link: Link, narrow: bool | None = None) -> str:
    """Until the figure's width is known, a view with two layouts has both."""
    model, shown = link.model, link.shown_controls()
    finding = (
        f'<p class="headline">{words.as_html(words.finding(model)[0])}</p>'
        f'<p class="total" aria-live="polite"><strong>{words.total_html(model.inventory)}'
        f"</strong> <span>parameters in {escape(words.describe(model))}</span></p>"
    )
    controls = [_sizes(model) if key == "sizes" else _control(model, key) for key in shown]
    return (
        f"{'' if link.view in OF_MANY_MODELS else finding}{_view(link, narrow)}"
        f'<div class="settings">{"".join(controls)}</div>'
        f'<ul class="notes">{"" if link.view in OF_MANY_MODELS else notes_html(model)}</ul>'
    )


def _view(link: Link, narrow: bool | None) -> str:
    if link.view == "bar":
        return f'<div class="bar">{bar_html(link.model.inventory)}</div>'
    if narrow is not None:
        return _panel(link, narrow, "panel")
    if _panel(link, True, "") == _panel(link, False, ""):
        return _panel(link, False, "panel")
    # An SVG cannot refer to what is inside a hidden one, so the two copies share no id.
    phone = _panel(link, True, "panel when-narrow")
    for name in set(re.findall(r' id="([\w-]+)"', phone)):
        phone = re.sub(rf'( id="|href="#|url\(#){name}\b(?!-)', rf"\1narrow-{name}", phone)
    return _panel(link, False, "panel when-wide") + phone


def _panel(link: Link, narrow: bool, classes: str) -> str:
    drawn = draw_panel(link.model, link.options(narrow), strict=True)
    controls = drawn["controls"] if "options" in link.shown_controls() else ""
    return (
        f'<div class="{classes}"><div class="options">{controls}</div>'
        f"<div>{drawn['body']}</div></div>"
    )


def _sizes(model: Model) -> str:
    if model.name not in SIZES:
        return ""
    buttons = "".join(
        f'<button type="button" data-setting="model" value="{name}" '
        f'aria-pressed="{str(name == model.name).lower()}" title="{preset(name).title}">{label}'
        "</button>"
        for name, label in SIZES.items()
    )
    return f'<div class="segmented" role="group" aria-label="GPT-2 size">{buttons}</div>'


def _control(model: Model, key: str) -> str:
    if key not in model.blueprint.settings:
        return ""
    setting, value = SETTINGS[key], model.value(key)
    if isinstance(setting, Number):
        values = sorted({*stops(model, setting), value})
        control = (
            f'<span>{setting.label}</span> <b>{show(value)}</b><input type="range" '
            f'data-setting="{key}" data-stops="{" ".join(map(str, values))}" '
            f'max="{len(values) - 1}" value="{values.index(value)}" '
            f'aria-label="{setting.label}" aria-valuetext="{show(value)}" autocomplete="off">'
        )
    elif isinstance(setting, Choice):
        options = "".join(
            f'<option value="{word}"{" selected" if word == value else ""}>{label}</option>'
            for word, label in setting.options.items()
        )
        control = f'<span>{setting.label}</span><select data-setting="{key}">{options}</select>'
    else:
        return (
            f'<label class="switch" data-key="{key}"><input type="checkbox" data-setting="{key}"'
            f'{" checked" if value else ""} autocomplete="off">{setting.label}</label>'
        )
    return f'<label class="field" data-key="{key}">{control}</label>'

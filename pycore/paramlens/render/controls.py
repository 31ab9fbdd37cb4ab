"""The markup of every control.

static/js/form.js listens to a model's settings, and panel.js to a panel's options.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from ..model.settings import SETTINGS, Choice, Switch
from ..sources.presets import entries
from .markup import Attribute, Markup, el, join
from .options import Options

SIZES = ("gpt2", "gpt2-medium", "gpt2-large", "gpt2-xl")
"""The presets that every page holds, ready drawn."""
_TYPED = {
    "autocomplete": "off",
    "autocapitalize": "off",
    "spellcheck": "false",
    "enterkeyhint": "done",
}
Field = Mapping[str, Any]
"""A setting's state: `Field` in static/js/types.d.ts."""


def series_of(name: str | None) -> list[str]:
    """The presets that are sizes of this one, itself among them. Empty if it has no others."""
    series = entries()[name].series if name else ""
    found = [other for other, entry in entries().items() if series and entry.series == series]
    return found if len(found) > 1 else []


@cache
def size_buttons(name: str | None, chosen: str | None = None) -> Markup:
    """A radio button for each size in the series of the preset `name`."""
    radios, names = [], series_of(name)
    if not names:
        return Markup()
    for other in names:
        size = entries()[other].size
        radio = el(
            "input",
            type="radio",
            name="model",
            value=other,
            checked=other == chosen,
            autocomplete="off",
        )
        radios.append(el("label", radio, el("span", size[:1].upper() + size[1:])))
    series = entries()[names[0]].series
    title = el("b", series, aria_hidden=True)
    return el("div.sizes", title, radios, role="radiogroup", aria_label=f"{series} size")


def size_picker(chosen: str | None, compact: bool = False, follows: bool = False) -> Markup:
    """A `compact` one keeps the other settings when the size changes.

    One that `follows` changes series with the model. Any other has GPT-2's alone.
    """
    if not compact:
        group = size_buttons(chosen if follows else SIZES[0], chosen)
        return el("div", group, data_field="model", data_control="sizes", data_series=follows)
    # A form, which is never sent, keeps these radios apart from another figure's.
    return el(
        "form",
        size_buttons(chosen, chosen),
        method="dialog",
        data_field="model",
        data_keeps_settings=True,
        data_unrelated=not series_of(chosen),
    )


def setting_field(
    key: str, field: Field | None, *, compact: bool = False, **attributes: Attribute
) -> Markup:
    """A setting's control, hidden if the model has no such `field`.

    A `compact` one is for an article: it has no hint and no typed value. It has no id or name
    either, since those belong to the page's own figure.
    """
    setting, text = SETTINGS[key], field["text"] if field else ""
    shared = {"data_setting" if compact else "name": key, "autocomplete": "off"}
    words = join(setting.label, None if compact else (" ", el("small", setting.hint)))
    input_id = None if compact else f"{key}-field"
    label = el("span", words) if compact else el("label", words, for_=input_id)
    if isinstance(setting, Switch):
        checkbox = el("input", type="checkbox", checked=text == "1", **shared)
        content = [el("label.switch", checkbox, el("span", words))]
    elif isinstance(setting, Choice):
        name = setting.label if compact else None
        items = _items(setting.options, text)
        content = [label, el("select", items, id=input_id, aria_label=name, **shared)]
    elif compact:
        content = [label, el("b", text, data_readout=True), _slider(setting.label, field, shared)]
    else:
        content = [
            label,
            el("input", type="text", id=input_id, name=key, value=text, **_TYPED),
            _slider(f"{setting.label} slider", field, shared),
            _follow(key, field or {}),
        ]
    tag = "div" if isinstance(setting, Switch) else "div.field"
    return el(tag, content, data_field=key, hidden=not field, **attributes)


def _follow(key: str, field: Field) -> Markup:
    """As static/js/form.js will draw it, so that nothing moves when the script arrives."""
    rule, follows = field.get("rule"), field.get("follows")
    text = rule and f"{'Follows' if follows else 'Set to'} {rule}"
    state = {"hidden": not rule, "disabled": follows}
    return el("button.follow", text, type="button", data_set=key, value="auto", **state)


def _slider(label: str, field: Field | None, attributes: Mapping[str, Attribute]) -> Markup:
    """Its value is a position among the stops."""
    if field:
        attributes = {
            **attributes,
            "max": field["stops"].count(" "),
            "value": field["at"],
            "data_stops": field["stops"],
            "aria_valuetext": field["text"],
        }
    return el("input", type="range", aria_label=label, **attributes)


def option_attributes(options: Options, key: str, value: str) -> dict[str, str]:
    """Keywords for `el` that make any element set an option. An empty value removes it."""
    return {"data_option": f"{options.panel}.{key}", "data_value": value}


def button(
    options: Options, key: str, value: str, label: str, kind: str = "chip", **attributes: Attribute
) -> Markup:
    option = option_attributes(options, key, value)
    return el("button", label, type="button", class_=kind or None, **option, **attributes)


def segmented(options: Options, key: str, label: str, choices: Mapping[str, str]) -> Markup:
    """A few choices side by side. The first is the default, and is left out of the link."""
    default = next(iter(choices))
    chosen = options.text(key, default)
    buttons = (
        button(options, key, "" if v == default else v, text, "", aria_pressed=v == chosen)
        for v, text in choices.items()
    )
    return el("div.segmented", buttons, role="group", aria_label=label)


def select(options: Options, key: str, label: str, choices: Mapping[str, str]) -> Markup:
    """Many choices in a menu. The first is the default, and is left out of the link."""
    default = next(iter(choices))
    items = _items(choices, options.text(key, default), default)
    return _labelled(key, label, el("select", items, data_option=f"{options.panel}.{key}"))


def text_field(options: Options, key: str, label: str, placeholder: str = "") -> Markup:
    """The placeholder says what an empty field stands for."""
    option, value = f"{options.panel}.{key}", options.values.get(key, "")
    field = el(
        "input", type="text", data_option=option, value=value, placeholder=placeholder, **_TYPED
    )
    return _labelled(key, label, field)


def takeaway(text: str, filename: str = "") -> Markup:
    """Text to copy and, with a file name, to download."""
    chip = {"type": "button", "class_": "chip"}
    buttons = [el("button", "Copy", **chip, data_copy=True)]
    if filename:
        buttons.append(el("button", f"Download {filename}", **chip, data_download=filename))
    listing = el("pre", text, data_text=True, tabindex=0)
    return el("div", listing, el("p.chips", buttons), data_takeaway=True)


def _items(choices: Mapping[str, str], chosen: str, blank: str | None = None) -> list[Markup]:
    """A menu's options. That of `blank` has an empty value."""
    return [
        el("option", text, value="" if value == blank else value, selected=value == chosen)
        for value, text in choices.items()
    ]


def _labelled(key: str, label: str, control: Markup) -> Markup:
    return el("label.option", el("span", label), control, data_key=key)

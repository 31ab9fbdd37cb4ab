"""Markup for the controls that set a panel's options. static/js/panel.js listens to it."""

from collections.abc import Mapping

from .markup import Markup, escape
from .options import Options


def sets(options: Options, key: str, value: str) -> str:
    """Attributes that make any element set an option. An empty value removes it."""
    return f'data-option="{options.panel}.{key}" data-value="{escape(value)}"'


def option_attributes(options: Options, key: str, value: str) -> dict[str, str]:
    """`sets`, as keywords for `el`."""
    return {"data_option": f"{options.panel}.{key}", "data_value": value}


def button(options: Options, key: str, value: str, label: str, kind: str = "chip") -> Markup:
    return Markup(
        f'<button type="button" class="{kind}" {sets(options, key, value)}>{escape(label)}</button>'
    )


def segmented(options: Options, key: str, label: str, choices: Mapping[str, str]) -> Markup:
    """A few choices side by side. The first is the default, and is left out of the link."""
    default = next(iter(choices))
    chosen = options.text(key, default)
    buttons = "".join(
        f'<button type="button" {sets(options, key, "" if value == default else value)} '
        f'aria-pressed="{str(value == chosen).lower()}">{escape(text)}</button>'
        for value, text in choices.items()
    )
    return Markup(
        f'<div class="segmented" role="group" aria-label="{escape(label)}">{buttons}</div>'
    )


def select(options: Options, key: str, label: str, choices: Mapping[str, str]) -> Markup:
    """Many choices in a menu. The first is the default, and is left out of the link."""
    default = next(iter(choices))
    chosen = options.text(key, default)
    items = "".join(
        f'<option value="{"" if value == default else escape(value)}"'
        f"{' selected' if value == chosen else ''}>{escape(text)}</option>"
        for value, text in choices.items()
    )
    return _labelled(key, label, f'<select data-option="{options.panel}.{key}">{items}</select>')


def text_field(options: Options, key: str, label: str, placeholder: str = "") -> Markup:
    """The placeholder says what an empty field stands for."""
    return _labelled(
        key,
        label,
        f'<input type="text" data-option="{options.panel}.{key}" '
        f'value="{escape(options.values.get(key, ""))}" placeholder="{escape(placeholder)}" '
        'autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="done">',
    )


def takeaway(text: str, filename: str = "") -> Markup:
    """Text to copy and, with a file name, to download."""
    download = (
        f'<button type="button" class="chip" data-download="{escape(filename)}">'
        f"Download {escape(filename)}</button>"
    )
    return Markup(
        f'<div data-takeaway><pre data-text tabindex="0">{escape(text)}</pre><p class="chips">'
        '<button type="button" class="chip" data-copy>Copy</button>'
        f"{download if filename else ''}</p></div>"
    )


def _labelled(key: str, label: str, control: str) -> Markup:
    return Markup(
        f'<label class="option" data-key="{key}"><span>{escape(label)}</span>{control}</label>'
    )

"""A panel's way to choose a model."""

from collections.abc import Iterable

from ..sources.presets import entries
from .markup import Attribute, Markup, el, join

NOT_OF_TEXT = ("num_mel_bins", "num_channels")
"""Config keys of models that take sound or pixels in place of text."""


def language_models() -> list[str]:
    """Told from their configs, so that no family has to be loaded."""
    return [
        name for name, entry in entries().items() if entry.config.keys().isdisjoint(NOT_OF_TEXT)
    ]


def preset_menu(
    option: str,
    label: str,
    prompt: str,
    names: Iterable[str],
    chosen: str = "",
    prefix: str = "",
    *,
    caption: bool = False,
    takes: str = "any",
    shown: str = "",
) -> Markup:
    """The option becomes `prefix`, which may be long, and then the chosen model as a pin.

    In the visualiser a button opens the model picker, which `takes` "any" model, "presets", or
    "language" models. Embeds and articles have no picker, and show a menu of `names` instead.
    `shown` is the name of a chosen model that is not among them.
    """
    groups: dict[str, list[Markup]] = {}
    for name in names:
        entry = entries()[name]
        shown = entry.title if name == chosen else shown
        item = el("option", entry.title, value=name, selected=name == chosen)
        groups.setdefault(entry.publisher, []).append(item)
    menu = el(
        "select",
        # Choosing the prompt would empty the option, and lose a list of pins.
        el("option", prompt, value="", selected=not chosen, disabled=bool(prefix)),
        (el("optgroup", items, label=publisher) for publisher, items in groups.items()),
        data_option=option,
        data_prefix=prefix,
        aria_label=label,
    )
    action: dict[str, Attribute] = (
        {"data_picks": option, "data_takes": takes, "data_prefix": prefix, "data_heading": label}
        if groups
        else {"aria_disabled": True}
    )
    button = el(
        "button.chip.picks",
        el("span", shown or prompt),
        type="button",
        aria_haspopup="dialog",
        aria_label=f"{label}: {shown or prompt}" if caption else None,
        data_blank=(prompt if caption else "None") if chosen else None,
        **action,
    )
    title = el("span", label, aria_hidden=True) if caption else None
    return el("div.option", join(title, button, menu), data_key="presets")

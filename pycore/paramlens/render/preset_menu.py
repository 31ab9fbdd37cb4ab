"""A menu of presets, by publisher."""

from collections.abc import Iterable

from ..sources.presets import entries
from .markup import Markup, el


def preset_menu(
    option: str, label: str, prompt: str, names: Iterable[str], chosen: str = "", prefix: str = ""
) -> Markup:
    """The option becomes `prefix`, which may be long, and then the chosen name."""
    groups: dict[str, list[Markup]] = {}
    for name in names:
        entry = entries()[name]
        item = el("option", entry.title, value=name, selected=name == chosen)
        groups.setdefault(entry.publisher, []).append(item)
    menu = el(
        "select",
        # Disabled, since choosing the prompt would empty the option and lose a list of pins.
        el("option", prompt, value="", selected=not chosen, disabled=not chosen),
        (el("optgroup", items, label=publisher) for publisher, items in groups.items()),
        data_option=option,
        data_prefix=prefix,
        aria_label=label,
    )
    return el("label.option", menu, data_key="presets")

"""A menu of presets, by publisher."""

from collections.abc import Mapping

from ...sources.presets import entries
from ...views.markup import escape


def preset_menu(
    option: str, label: str, prompt: str, values: Mapping[str, str], chosen: str = ""
) -> str:
    """`values` has what the option becomes for each preset that is offered."""
    groups: dict[str, str] = {}
    for name, value in values.items():
        entry = entries()[name]
        selected = " selected" if name == chosen else ""
        item = f'<option value="{escape(value)}"{selected}>{escape(entry.title)}</option>'
        groups[entry.publisher] = groups.get(entry.publisher, "") + item
    items = "".join(f'<optgroup label="{escape(by)}">{of}</optgroup>' for by, of in groups.items())
    # Choosing the prompt would empty the option, which must not throw a list of pins away.
    state = "" if chosen else " selected disabled"
    return (
        f'<label class="option" data-key="presets"><select data-option="{option}" '
        f'aria-label="{label}"><option value=""{state}>{prompt}</option>{items}</select></label>'
    )

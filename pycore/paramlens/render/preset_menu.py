"""A menu of presets, by publisher."""

from collections.abc import Iterable

from ..sources.presets import entries
from .markup import escape


def preset_menu(
    option: str, label: str, prompt: str, names: Iterable[str], chosen: str = "", prefix: str = ""
) -> str:
    """The option becomes `prefix`, which may be long, and then the chosen name."""
    groups: dict[str, str] = {}
    for name in names:
        entry = entries()[name]
        selected = " selected" if name == chosen else ""
        item = f'<option value="{escape(name)}"{selected}>{escape(entry.title)}</option>'
        groups[entry.publisher] = groups.get(entry.publisher, "") + item
    items = "".join(f'<optgroup label="{escape(by)}">{of}</optgroup>' for by, of in groups.items())
    # Choosing the prompt would empty the option, which must not throw a list of pins away.
    state = "" if chosen else " selected disabled"
    return (
        f'<label class="option" data-key="presets"><select data-option="{option}" '
        f'data-prefix="{escape(prefix)}" aria-label="{label}">'
        f'<option value=""{state}>{prompt}</option>{items}</select></label>'
    )

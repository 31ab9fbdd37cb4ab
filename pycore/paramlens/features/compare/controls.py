"""The compare panel's controls: pin, add, scale, and a button for each switch."""

from ...errors import ModelError
from ...model.model import Model
from ...numerals import short
from ...render.controls import button, sets
from ...render.options import Options
from ...render.preset_menu import preset_menu
from ...sources.pins import MOST_PINS, to_pin, write_pins
from ...sources.presets import entries
from .comparison import flipped, switches
from .lineup import BARS, Lineup


def controls(model: Model, options: Options) -> str:
    lineup = Lineup(model, options)
    scales = "".join(
        f'<button type="button" {sets(options, "bars", key)} '
        f'aria-pressed="{str(key == lineup.bars).lower()}">{label}</button>'
        for key, label in BARS.items()
    )
    back = "← Back to the pinned models" if lineup.pins else "← Back to other models"
    lead = (
        button(options, "switch", "", back) if lineup.switch else _pinning(model, options, lineup)
    )
    return (
        f'{lead}<div class="segmented" role="group" aria-label="Bars">{scales}</div>'
        f"{_switches(model, options, lineup)}"
    )


def _pinning(model: Model, options: Options, lineup: Lineup) -> str:
    """Disabled only by aria-disabled, so that the button keeps the keyboard's focus."""
    full, pinned = len(lineup.pins) == MOST_PINS, lineup.is_pinned(model)
    pins = write_pins([*lineup.pins, model])
    action = 'aria-disabled="true"' if full or pinned else sets(options, "models", pins)
    label = "This model is pinned" if pinned else "Pin this model"
    kept = [to_pin(other) for other in lineup.kept]
    names = [] if full else [name for name in entries() if name not in kept]
    prefix = "".join(f"{pin}," for pin in kept)
    prompt = "Six at most" if full else "Add a model…"
    return (
        f'<button type="button" class="chip" {action}>{label}</button>'
        f"{preset_menu('compare.models', 'Add a model', prompt, names, prefix=prefix)}"
    )


def _switches(model: Model, options: Options, lineup: Lineup) -> str:
    chips = []
    for switch in switches(model):
        try:
            change = flipped(model, switch).inventory.total - model.inventory.total
        except ModelError:
            continue
        effect = f"{'+' if change > 0 else '−' if change else '±'}{short(abs(change))}"
        on = switch == lineup.switch
        chips.append(
            f'<button type="button" class="chip" aria-pressed="{str(on).lower()}" '
            f"{sets(options, 'switch', '' if on else switch.key)}>"
            f"{switch.label} <span>{effect}</span></button>"
        )
    if not chips:
        return ""
    return (
        '<div class="chips compare-switches" data-key="switches" role="group" '
        f'aria-label="Before and after"><span>Before and after:</span>{"".join(chips)}</div>'
    )

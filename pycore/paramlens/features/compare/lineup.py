"""Which models the compare panel shows: the pins, a switch's before and after, or suggestions."""

from collections.abc import Collection

from ...errors import ModelError
from ...model.model import Model
from ...model.settings import SETTINGS, Switch
from ...render.options import Options
from ...sources.pins import read_pins, to_pin, write_pins
from ...sources.presets import preset
from .comparison import are_variants, flipped, switches
from .words import names

SUGGESTED = ("gpt2", "llama-3-8b", "deepseek-v3", "gemma-3-270m")
"""The classic, a typical dense model, a mixture of experts, and one that is mostly embeddings."""
BARS = {"share": "Shares", "absolute": "One scale"}
SWITCHES = {key: setting for key, setting in SETTINGS.items() if isinstance(setting, Switch)}
CHOICES: dict[str, Collection[str]] = {"bars": BARS, "switch": SWITCHES}


class Lineup:
    """Collects problems instead of raising, so that controls can be drawn for any link."""

    def __init__(self, model: Model, options: Options) -> None:
        self.current = model
        self.pins, self.problems = read_pins(options.text("models"))
        self.kept = self.pins
        """What stays when another model is added: the pins, or one pin and the current model."""
        self.is_closed = bool(self.pins) and options.text("models").endswith(",")
        """A final comma says that the current model was removed, and is not to come back."""
        if len(self.pins) < 2 and not (self.is_pinned(model) or self.is_closed):
            self.kept = [*self.pins, model]
        self.switch: Switch | None = None
        self.models = self.kept
        if not self.pins:
            others = [name for name in SUGGESTED if name != model.name]
            self.models = [model, *map(preset, others[:3])]
        if wanted := SWITCHES.get(options.text("switch")):
            self._flip(model, wanted)
        self.names = names(self.models)
        self.bars = options.text("bars", "absolute" if are_variants(self.models) else "share")

    def is_pinned(self, model: Model) -> bool:
        return to_pin(model) in map(to_pin, self.pins)

    def without(self, model: Model) -> str:
        """The option `models`, once this pin is removed."""
        rest = [pin for pin in self.pins if pin is not model]
        stands_alone = len(rest) == 1 and to_pin(rest[0]) != to_pin(self.current)
        return write_pins(rest) + "," * stands_alone

    def _flip(self, model: Model, switch: Switch) -> None:
        if switch not in switches(model):
            self.problems.append(f"This model has no switch for {switch.label}.")
            return
        try:
            self.models, self.switch = [model, flipped(model, switch)], switch
        except ModelError as error:
            self.problems.append(f"{switch.label} cannot be switched here. {error}")


def checked_lineup(model: Model, options: Options) -> Lineup:
    for key, among in CHOICES.items():
        options.choice(key, among)
    return Lineup(model, options)

"""The input of a design: the budget, a family's own sizes, and the pinned settings."""

from collections.abc import Mapping
from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model import fields as f
from ...model.editing import asking, edit, read_value, statement
from ...model.family import Divides
from ...model.inventory import Inventory
from ...model.model import Model
from ...model.parts import TABLES, total_of
from ...model.readers import Size
from ...model.settings import LORA_SETTINGS, Value, as_text
from ...model.valid_values import broken_rules
from ...numerals import NumeralError, exact, parse_whole, short

COUNTS = ("total", "non-embedding", "active")
LARGEST = 10**15
SIZES = ("width", "layers", "decoder_layers", "heads", "kv_heads", "head_dim", "ffn", "experts",
         "experts_per_token", "expert_ffn", "shared_ffn", "dense_layers", "q_rank", "kv_rank",
         "ssm_heads", "ssm_head_dim", "state", "embedding_width")  # fmt: skip
"""The settings that a design chooses."""


class Budget(NamedTuple):
    """How many parameters a design may have, and which of them count."""

    limit: int
    counts: str = "total"

    def spent_on(self, inventory: Inventory) -> int:
        if self.counts == "non-embedding":
            return inventory.total - total_of(inventory, *TABLES)
        return inventory.active if self.counts == "active" else inventory.total

    @property
    def unit(self) -> str:
        return "parameters" if self.counts == "total" else f"{self.counts} parameters"

    def __str__(self) -> str:
        return f"{unrounded(self.limit)} {self.unit}".removesuffix("s" * (self.limit == 1))


def read_budget(text: str, count: str = "total") -> Budget:
    try:
        limit = parse_whole(text)
    except NumeralError as error:
        reason = str(error).replace("50,257, 256k or 1e5", "150M, 1.5B or 1e9")
        raise ModelError(Problem("budget", f"The budget {reason}.")) from None
    if not 0 < limit <= LARGEST:
        raise ModelError(Problem("budget", "The budget must be from 1 to 1,000T parameters."))
    return Budget(limit, count)


def unrounded(number: int) -> str:
    """150M, but 150,400,000: short only where that loses nothing."""
    return (
        short(number) if len(str(number).rstrip("0")) <= 3 and number < LARGEST else exact(number)
    )


class Brief:
    """Edits to the sizes of `like` are ignored, so loading a design does not change the results."""

    def __init__(self, like: Model, pins: Mapping[str, object]) -> None:
        like = like.base
        if unknown := like.blueprint.unknown:
            like = edit(like, {key: pins[key] for key in unknown if key in pins})
        if like.blueprint.unknown:
            raise ModelError(Problem("like", asking(like.blueprint.unknown)))
        if not like.has_config:
            reason = (
                "A checkpoint with no config has no sizes to follow. Name a preset or a config."
            )
            raise ModelError(Problem("like", reason))
        self.like = like
        self.pins = {key: _read(like, key, as_text(raw)) for key, raw in pins.items()}
        self.fixed = {key: pin for key, pin in self.pins.items() if isinstance(pin, int)}
        self.kept = {key: value for key, value in like.changes.items() if key not in SIZES}
        self.original = Model(like.source, like.name, like.title)
        self.own = self.original.values
        self.base = self.original.replace(self.kept | self.pins)
        self.free = {
            key
            for key in like.blueprint.settings
            if key in SIZES and key not in self.pins and self._is_configurable(key)
        }
        self._check_pins()

    def _check_pins(self) -> None:
        """Refuse pins that no choice of the other sizes could reconcile."""
        movable = self.free - {"ssm_head_dim"}  # Its rules are met by changing the width.
        rules = [
            rule
            for rule in broken_rules(self.base)
            if movable.isdisjoint(rule[:2]) and not self.pins.keys().isdisjoint(rule[:2])
        ]
        if "heads" not in self.pins and self.fixed.get("width", 0) % self.fixed.get("kv_heads", 1):
            rules.append(Divides("kv_heads", "width"))
        if rules:
            raise ModelError(Problem(rules[0].small, statement(self.base, rules[0])))

    def _is_configurable(self, key: str) -> bool:
        """Derived sizes stay derived, except an FFN width that the config can state."""
        if key == "ffn" and isinstance(self.like.family.all_fields().get(f.ffn), Size):
            return True
        return not self.original.follows(key)


def _read(model: Model, key: str, text: str) -> Value:
    """Parse a pin without checking it against other sizes, which are about to change."""
    if key in LORA_SETTINGS:
        raise ModelError(Problem(key, f"A design is a model to train whole, so it takes no {key}."))
    return read_value(model, key, text)

"""What a design starts from: a family's own sizes, and the settings that may not move."""

from collections.abc import Mapping

from ...errors import ModelError, Problem
from ...model import fields as f
from ...model.editing import setting_of, statement
from ...model.family import Divides
from ...model.model import AUTO, Model
from ...model.readers import Size
from ...model.settings import Value, as_text
from ...model.valid_values import broken_rules

SIZES = ("width", "layers", "decoder_layers", "heads", "kv_heads", "head_dim", "ffn", "experts",
         "experts_per_token", "expert_ffn", "shared_ffn", "dense_layers", "q_rank", "kv_rank",
         "ssm_heads", "ssm_head_dim", "state", "embedding_width")  # fmt: skip
"""The settings that a design chooses."""


class Brief:
    """Edits to the sizes of `like` are set aside, so a design of a design is the same design."""

    def __init__(self, like: Model, pins: Mapping[str, object]) -> None:
        if not like.has_config:
            reason = (
                "A checkpoint with no config has no sizes to follow. Name a preset or a config."
            )
            raise ModelError(Problem("like", reason))
        self.like = like
        self.pins = {key: _read(like, key, as_text(raw)) for key, raw in pins.items()}
        self.fixed = {key: pin for key, pin in self.pins.items() if isinstance(pin, int)}
        self.kept = {key: value for key, value in like.changes.items() if key not in SIZES}
        self.original = Model(like.blueprint, like.name, like.title)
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
        movable = self.free - {"ssm_head_dim"}  # Where a rule binds it, the width gives way.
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
        """What follows other sizes goes on doing so, but for an FFN that a config can widen."""
        if key == "ffn" and isinstance(self.like.family.all_fields().get(f.ffn), Size):
            return True
        return not self.original.follows(key)


def _read(model: Model, key: str, text: str) -> Value:
    """Alone, since the sizes that a pin conflicts with are about to change."""
    setting = setting_of(model, key)
    if text.strip().lower() == AUTO and key in model.blueprint.can_follow:
        return AUTO
    return setting.read(text)

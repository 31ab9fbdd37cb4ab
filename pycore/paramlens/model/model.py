"""A model: a blueprint with a name, and the settings changed since."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import fields as f
from .blueprint import Blueprint
from .expressions import Expr, Field, Values
from .inventory import Inventory
from .settings import LORA_SETTINGS, Value

if TYPE_CHECKING:
    from ..sources.checkpoints.checkpoint import Checkpoint
    from .lora import Plan

AUTO = "auto"
"""As a setting's value: follow the other settings again."""
NO_LORA: dict[str, Any] = {key: f.BY_NAME[key].default for key in LORA_SETTINGS}


class Model:
    """Immutable. Use `editing.edit` to apply values that have not been checked."""

    def __init__(
        self,
        blueprint: Blueprint,
        name: str | None = None,
        title: str | None = None,
        changes: Mapping[str, Value] | None = None,
        opened: "Checkpoint | None" = None,
        nickname: str = "",
    ) -> None:
        self.source = blueprint
        """What the changes apply to. `labels` gives a language model another `blueprint`."""
        changes = changes or {}
        if changes.get("labels") and f.labels not in blueprint.start:
            blueprint = blueprint.classifier
        self.blueprint = blueprint
        self.family = blueprint.family
        self.name = name
        """The preset's name; None for someone's own config."""
        self.title = title or f"your {self.family.title} config"
        self.nickname = nickname
        """What the user calls it, if they have named it. It outlasts changes."""
        self.opened = opened
        """The files that it came from, whatever has changed since. Views want `checkpoint`."""
        self._fields = dict(blueprint.start)
        self.changes: dict[str, Value] = {}
        if blueprint is not self.source:
            self._fields[f.labels] = 0
        in_order = (*blueprint.settings, *LORA_SETTINGS) if changes else ()
        for key in filter(changes.__contains__, in_order):
            value = changes[key]
            field, new = f.BY_NAME[key], blueprint.can_follow[key] if value == AUTO else value
            if new != self._fields.get(field, field.default):
                self.changes[key], self._fields[field] = value, new
        self.values = Values(self._fields)

    def replace(self, values: Mapping[str, Value]) -> "Model":
        changes = {**self.changes, **values}
        return Model(self.source, self.name, self.title, changes, self.opened, self.nickname)

    def named(self, nickname: str) -> "Model":
        return Model(self.source, self.name, self.title, self.changes, self.opened, nickname)

    @property
    def base(self) -> "Model":
        """Without LoRA."""
        return self if self.changes.keys().isdisjoint(LORA_SETTINGS) else self._base

    @cached_property
    def _base(self) -> "Model":
        return self.replace(NO_LORA)

    @cached_property
    def lora(self) -> "Plan | None":
        if not self.values[f.lora]:
            return None
        from .lora import plan_of

        return plan_of(self)

    @property
    def checkpoint(self) -> "Checkpoint | None":
        """What its files hold. They stop describing it once a setting is changed."""
        return self.opened if self.opened and self.opened.rows and not self.changes else None

    @property
    def has_config(self) -> bool:
        """False for a checkpoint alone, unless all its settings could be recovered."""
        is_recovered = bool(self.blueprint.specs) and not self.blueprint.unknown
        return self.opened is None or self.opened.has_config or is_recovered

    @property
    def is_adapter(self) -> bool:
        return bool(self.checkpoint and self.checkpoint.is_adapter)

    @property
    def settings(self) -> dict[str, Value]:
        """Every setting that applies, and its value."""
        keys = (*self.blueprint.settings, *(LORA_SETTINGS if self.values[f.lora] else ()))
        return {key: self.value(key) for key in keys}

    @cached_property
    def pinned(self) -> dict[str, int]:
        """The numbers that do not follow others."""
        return {field.name: n for field, n in self._fields.items() if isinstance(n, int)}

    def value(self, key: str) -> Any:  # noqa: ANN401 - a number or a word, as the setting has it
        """A setting's value, by its key."""
        if key == "lora_targets" and self.lora:
            return self.lora.targets
        return self.values[f.BY_NAME[key]]

    def has(self, field: Field[Any]) -> bool:
        return field in self._fields

    def follows(self, key: str) -> bool:
        return isinstance(self._fields.get(f.BY_NAME[key]), Expr)

    @cached_property
    def inventory(self) -> Inventory:
        if self.lora:
            from .lora import adapted

            return adapted(self.base.inventory, self.lora)
        inventory = self.blueprint.build(self.values)
        if self.checkpoint:
            inventory.trainable -= self.checkpoint.contents.frozen
        return inventory

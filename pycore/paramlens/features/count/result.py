"""What `paramlens.count` returns, and `count --json` prints."""

from collections.abc import Mapping
from typing import Any

from ...errors import ModelError, Problem
from ...model.editing import edit
from ...model.model import Model
from ...render.notes import all_notes
from ...sources.locate import Source, load, with_roles
from .conventions import conventions


class Count:
    """A model's parameters: in all, by role and by tensor."""

    def __init__(self, model: Model) -> None:
        self._model = model
        inventory = model.inventory
        self.total = inventory.total
        self.certainty = inventory.certainty
        """Of every figure here: "exact", "inferred", "at least" or "partial"."""
        self.active = inventory.active if inventory.active_is_known else None
        self.trainable = inventory.trainable
        self.roles = dict(inventory.roles)
        self.tensors = list(inventory.tensors)
        self.notes = all_notes(model)
        self.conventions = {c.key: c.value for c in conventions(model)}
        self.settings = model.settings
        checkpoint = None if model.opened and model.opened.is_live else model.checkpoint
        self.stored = checkpoint.stored if checkpoint else None
        """The number of values in a checkpoint's files."""
        self.partial = bool(checkpoint and checkpoint.partial)
        self.checkpoint = checkpoint.as_dict() if checkpoint else None

    def as_dict(self) -> dict[str, Any]:
        """What `paramlens count --json` prints."""
        of_files = {"stored": self.stored, "partial": self.partial, "checkpoint": self.checkpoint}
        return {
            "total": self.total,
            "certainty": self.certainty,
            "active": self.active,
            "trainable": self.trainable,
            "roles": dict(self.roles),
            "tensors": [
                {"name": t.name, "shape": list(t.shape), "count": t.count, "role": t.role}
                | {mark: True for mark in ("unclassified", "inferred") if getattr(t, mark)}
                for t in self.tensors
            ],
            "notes": list(self.notes),
            "conventions": dict(self.conventions),
            "settings": dict(self.settings),
            **(of_files if self.checkpoint else {}),
        }

    def __repr__(self) -> str:
        from ...render.words import describe, total_in

        return f"<Count: {total_in(self._model.inventory, describe(self._model))}>"

    def _repr_html_(self) -> str:
        from .notebook import notebook_html

        return notebook_html(self._model)


def model_of(source: Source, roles: object = None, **settings: object) -> Model:
    """For the Python API, where a Count is a source too."""
    if not isinstance(roles, Mapping | None):
        raise ModelError(Problem("role", 'roles is a dict, such as {"*.sa.*": "attention"}.'))
    own = [(str(pattern), str(role)) for pattern, role in (roles or {}).items()]
    model = source._model if isinstance(source, Count) else load(source, settings)
    return edit(with_roles(model, own), settings)

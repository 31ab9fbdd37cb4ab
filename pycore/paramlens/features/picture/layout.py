"""From a model and a focus to a scene."""

from typing import NamedTuple

from ...model.model import Model
from ...numerals import exact
from .captions import experts_note
from .closeup import closeup_scene
from .focus import Focus, find
from .heads import Heads, heads_of
from .scene import Scene, Sheet
from .structure import Stage, stages_of
from .whole import whole_scene


class Picture(NamedTuple):
    scene: Scene
    focus: Focus | None
    note: str
    heads: Heads | None = None

    @property
    def chosen(self) -> str:
        """The key of the one tensor in focus, if there is one."""
        return self.focus.piece.key if self.focus and self.focus.piece else ""


def lay_out(model: Model, path: str, sheet: Sheet) -> Picture:
    inventory = model.inventory
    stages = stages_of(inventory)
    if focus := find(stages, path):
        scene = closeup_scene(focus, inventory.routing, sheet)
    else:
        scene = whole_scene(inventory, stages, sheet)
    blocks = () if not focus else (focus.block,) if focus.block else focus.layer
    heads = next(filter(None, map(heads_of, blocks)), None)
    notes = (str(heads or ""), experts_note(scene, inventory) or _sharing_note(model, stages))
    return Picture(scene, focus, " ".join(filter(None, notes)), heads)


def _sharing_note(model: Model, stages: list[Stage]) -> str:
    """ALBERT has more layers than it has layers' worth of weights."""
    layers = model.settings.get("layers")
    for stage in stages:
        if stage.key == "layers" and isinstance(layers, int) and stage.depth < layers:
            return f"Its {exact(layers)} layers share these weights, which are drawn once."
    return ""

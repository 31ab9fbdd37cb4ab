"""The least memory that fine-tuning takes: whole, with LoRA and with QLoRA. And adding tokens."""

from typing import NamedTuple

from ...errors import ModelError
from ...model import fields as f
from ...model.editing import edit
from ...model.inventory import Tensor
from ...model.lora import COPY
from ...model.model import Model
from .cards import GIB
from .memory import training_bytes

USUAL_RANK = 16
METHODS = {"full": "Full", "lora": "LoRA", "qlora": "QLoRA"}
PARTS = {
    "frozen": "Frozen weights",
    "weights": "Trained weights",
    "gradients": "Gradients",
    "master_weights": "32-bit copy",
    "moments": "Adam’s moments",
}
_BLOCK, _BLOCKS_PER_SCALE = 64, 256
"""QLoRA keeps an 8-bit scale for each block of weights, and a 32-bit one for each run of those."""
_NEVER_QUANTISED = ("token_embedding", "position_embedding", "head")


class Floor(NamedTuple):
    trainable: int
    parts: dict[str, int]
    """Bytes, by the keys of PARTS."""

    @property
    def size(self) -> int:
        return sum(self.parts.values())

    def left_on(self, gib: int) -> int | None:
        """For activations, on a card of this size. None if it cannot fit."""
        return gib * GIB - self.size if gib * GIB > self.size else None


class Tuning:
    def __init__(self, model: Model) -> None:
        total = model.base.inventory.total
        self.floors = {"full": Floor(total, {"frozen": 0, **training_bytes(total)})}
        self.adapted: Model | None = None
        """The model with its own LoRA or, if it has none, with a usual one."""
        self.withheld = ""
        if not model.blueprint.is_from_transformers:
            self.withheld = (
                "LoRA’s floors need a model that transformers builds, of a type we know."
            )
            return
        try:
            self.adapted = adapted = model if model.lora else _with_usual_lora(model)
        except ModelError as error:
            self.withheld = str(error)
            return
        quantised = sum(t.total for t in model.base.inventory.tensors if _is_quantised(t))
        packed = (
            quantised // 2 + quantised // _BLOCK + 4 * quantised // (_BLOCK * _BLOCKS_PER_SCALE)
        )
        self.floors["lora"] = _floor(adapted, 2 * total)
        self.floors["qlora"] = _floor(adapted, 2 * (total - quantised) + packed)


def _with_usual_lora(model: Model) -> Model:
    """What typing that rank would give, so that another rank changes nothing else."""
    try:
        return edit(model, {"lora": USUAL_RANK})
    except ModelError:
        return edit(model.base, {"lora": USUAL_RANK})


def _is_quantised(tensor: Tensor) -> bool:
    return (
        bool(tensor.site and tensor.site.kind == "matrix") and tensor.role not in _NEVER_QUANTISED
    )


def _floor(model: Model, frozen: int) -> Floor:
    """PEFT keeps adapters at 32 bits, and what it trains whole at the frozen model's 16."""
    inventory = model.inventory
    whole = sum(t.total for t in inventory.tensors if t.site and t.site.term == COPY)
    size = 4 * (inventory.trainable - whole) + 2 * whole
    parts = {"weights": size, "gradients": size, "master_weights": 0, "moments": 2 * size}
    return Floor(inventory.trainable, {"frozen": frozen, **parts})


def added_tokens(model: Model, tokens: int) -> dict[str, int]:
    """The parameters that so many more tokens add: tied and untied, where the model can be both."""
    base = model.base
    if "vocab" not in base.blueprint.settings:
        return {}
    can_tie = "tied" in base.blueprint.settings
    ways = {"tied": base.replace({"tied": 1}), "untied": base.replace({"tied": 0})}
    more = {"vocab": base.values[f.vocab] + tokens}
    return {
        name: way.replace(more).inventory.total - way.inventory.total
        for name, way in (ways if can_tie else {"as_it_is": base}).items()
    }

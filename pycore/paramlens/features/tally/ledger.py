"""What has been built at each stage, and the arithmetic behind it."""

from math import prod
from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model.inventory import Tensor
from ...model.model import Model
from ...numerals import exact

STAGES = ("tokens", "head", "positions", "attention", "ffn", "layers")
"""In the order of building. Attention and the feed-forward are the first layer's alone."""
PIECES = {
    "tokens": ("Token table", "embeddings", ("token_embedding",)),
    "positions": ("Position table", "embeddings", ("position_embedding",)),
    "attention": ("Attention", "attention", ("attention",)),
    "ffn": ("Feed-forward", "ffn", ("ffn", "experts", "router")),
    "layers": ("Norms", "rest", ("norm",)),
    "head": ("Output head", "head", ("head",)),
}
"""By the stage that adds each: its label, its part and its roles."""
IN_A_LAYER = ("attention", "ffn")


class Entry(NamedTuple):
    stage: str
    label: str
    part: str
    tensors: list[Tensor]
    whole: int
    """Its parameters in the finished model."""
    built: int
    working: str


class Ledger(NamedTuple):
    entries: dict[str, Entry]
    """Every piece of the model, built or not."""
    upto: str
    square: int
    """Width × width."""
    layers: int

    def has_reached(self, stage: str) -> bool:
        return STAGES.index(stage) <= STAGES.index(self.upto)

    @property
    def total(self) -> int:
        return sum(entry.built for entry in self.entries.values())


def ledger_of(model: Model, upto: str) -> Ledger:
    _check_plain(model)
    inventory, layers = model.inventory, model.value("layers")
    ledger = Ledger({}, upto, model.value("width") ** 2, layers)
    for stage, (label, part, roles) in PIECES.items():
        tensors = [tensor for tensor in inventory.tensors if tensor.role in roles]
        whole = built = sum(tensor.total for tensor in tensors)
        if stage == "head" and inventory.head_reuses:
            working = "tied: the token table again"
        elif not tensors:
            continue
        elif stage in IN_A_LAYER:
            copies = layers if upto == "layers" else 1
            built, working = whole // layers * copies, _in_squares(tensors, ledger.square, copies)
        else:
            working = _of_table(tensors, "positions" if stage == "positions" else "tokens")
        built *= ledger.has_reached(stage)
        ledger.entries[stage] = Entry(stage, label, part, tensors, whole, built, working)
    return ledger


def _check_plain(model: Model) -> None:
    inventory = model.inventory
    stage_of = {role: stage for stage, (_, _, roles) in PIECES.items() for role in roles}
    is_plain = (
        inventory.certainty == "exact"
        and {"width", "layers", "heads"} <= model.settings.keys()
        and "decoder_layers" not in model.settings
        and inventory.roles["token_embedding"]
        and not (inventory.head_reuses and inventory.roles["head"])
        and all(
            tensor.site
            and tensor.role in stage_of
            and (stage_of[tensor.role] not in IN_A_LAYER or tensor.count == model.value("layers"))
            for tensor in inventory.tensors
        )
    )
    if not is_plain:
        message = "A tally needs a plain decoder whose layers are all alike. Try view: picture."
        raise ModelError(Problem("model", message))


def _of_table(tensors: list[Tensor], rows: str) -> str:
    if len(tensors) > 1 or len(tensors[0].shape) != 2:
        return ""
    return f"{exact(tensors[0].shape[0])} {rows} × {exact(tensors[0].shape[1])} wide"


def _in_squares(tensors: list[Tensor], square: int, layers: int) -> str:
    """12 layers × (4 squares + 768 biases)"""
    biases = sum(prod(t.shape) for t in tensors if t.site and t.site.kind == "bias")
    weights = sum(prod(tensor.shape) for tensor in tensors) - biases
    number = f"{weights / square:,.2f}".rstrip("0").rstrip(".")
    text = f"{'about ' if weights * 100 % square else ''}{number} square{'s' * (number != '1')}"
    if biases:
        text += f" + {exact(biases)} biases"
    if layers == 1:
        return text
    return f"{exact(layers)} layers × " + (f"({text})" if biases else text)

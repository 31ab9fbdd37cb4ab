"""The whole model, or one layer, laid out so that area is parameters. The unit is one square."""

from collections.abc import Iterator
from math import ceil, prod, sqrt
from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model.inventory import Tensor
from ...model.model import Model
from ...numerals import exact
from .ledger import IN_A_LAYER, Ledger

MODEL_ASPECT = 2.1
LAYER_ASPECT = 1.4
GAP = 0.4
SEAM = 0.06
USUAL_HEIGHT = 4
"""A layer's frame is at least this tall, so that a smaller matrix looks smaller."""
LABEL_WIDTH, LABEL_HEIGHT = 0.36, 0.3
"""Room for a label on a phone: as a share of the model's height, and in a layer's squares."""
MOST_EXPERTS = 512


class Box(NamedTuple):
    key: str
    part: str
    x: float
    y: float
    width: float
    height: float
    label: str = ""
    looks: str = ""
    """Classes in style.css."""
    stripes: int = 0
    """The attention heads that it is cut into."""
    start: tuple[float, float] | None = None
    """If it is new: the x and width that it grows from."""


def whole_model(model: Model, ledger: Ledger, new: str) -> list[Box]:
    """From left to right: the tables, a column for each layer, and the head."""
    entries, square, layers = ledger.entries, ledger.square, ledger.layers
    area = {stage: entry.whole / square for stage, entry in entries.items()}
    is_tied = bool(model.inventory.head_reuses)
    if is_tied:
        area["head"] = area["tokens"] if new == "head" else 0
    heights = {stage: area[stage] / layers for stage in IN_A_LAYER if stage in area}
    # Tables are as tall as a layer, or taller if that fills the frame better.
    tables, beside = area["tokens"] + area.get("head", 0), layers + 1 + 3 * GAP
    filling = (beside + sqrt(beside**2 + 4 * MODEL_ASPECT * tables)) / (2 * MODEL_ASPECT)
    rows = max(round(sum(heights.values()), 1), int(filling) if tables > beside else 1)
    boxes: list[Box] = []

    def add(stage: str, x: float, y: float, width: float, height: float, label: str) -> None:
        box = Box(stage, entries[stage].part, x, y, width, height, label)
        is_whole = ledger.has_reached("layers" if stage in IN_A_LAYER else stage)
        if not is_whole or (stage == "head" and is_tied):
            boxes.append(box._replace(key=f"{stage}-to-come", label="", looks="to-come"))
        if stage == "head" and is_tied and is_whole:
            boxes.append(box._replace(x=0, label="", looks="shared", start=(x, width)))
        elif is_whole and stage in IN_A_LAYER and new == "layers":
            boxes.append(box._replace(start=(x, 1)))
        elif ledger.has_reached(stage):
            box = box if is_whole else box._replace(width=1, label=label and "Layer")
            boxes.append(box._replace(start=(x, 0) if stage == new else None))

    x = 0.0
    for stage in ("tokens", "positions", "layers", "head"):
        if stage == "layers":
            x = max(x, LABEL_WIDTH * rows)
            y, label = 0.0, f"{exact(layers)} layer{'s' * (layers != 1)}"
            for sublayer, height in heights.items():
                add(sublayer, x, y, layers, height, "" if y else label)
                y += height
            x += layers + GAP
        elif area.get(stage):
            width = max(1, area[stage] / rows)
            label = {"tokens": "Tokens", "head": "Head"}.get(stage, "Positions" * (stage == new))
            add(stage, x, 0, width, area[stage] / width, label)
            x += width + GAP
    return boxes


def one_layer(model: Model, ledger: Ledger, new: str) -> list[Box]:
    """Attention's matrices in one column, then a column for each of the feed-forward's."""
    boxes, y = [], 0.0
    tensors = [t for s in IN_A_LAYER if s in ledger.entries for t in ledger.entries[s].tensors]
    terms = {t.site.term for t in tensors if t.site and t.site.kind == "bias"}
    matrices = [t for t in tensors if t.site and t.site.kind == "matrix"]
    if not matrices:
        raise ModelError(Problem("show", "This model has no layer to show."))
    routing = model.inventory.routing

    def add(stage: str, tensor: Tensor, box: Box) -> None:
        if not ledger.has_reached(stage):
            box = box._replace(label="", looks="to-come")
        elif tensor.site and tensor.site.term in terms:
            box = box._replace(looks=f"{box.looks} biased")
        boxes.append(box._replace(start=(box.x, 0) if stage == new else None))

    for tensor in (t for t in matrices if t.role == "attention"):
        for label, size, heads in _projections(model, tensor):
            height, label = size / ledger.square, "" if routing else label
            box = Box(f"attention-{len(boxes)}", "attention", 0, y, 1, height, label, "beside")
            add("attention", tensor, box._replace(stripes=0 if routing else heads))
            y += max(height, LABEL_HEIGHT) + SEAM
    x = 1 + GAP
    for tensor in (t for t in matrices if t.role == "ffn"):
        height = prod(tensor.shape) / ledger.square
        label = "" if routing else tensor.label.split()[0]
        add("ffn", tensor, Box(tensor.name, "ffn", x, 0, 1, height, label, "named"))
        x += 1 + SEAM
    stacks = [t for t in matrices if t.role == "experts"]
    if routing and stacks:
        chosen, experts = routing
        if experts > MOST_EXPERTS:
            raise ModelError(
                Problem("show", f"A layer is drawn with {MOST_EXPERTS} experts at most.")
            )
        width = len(stacks)
        height = sum(prod(t.shape) for t in stacks) / experts / width / ledger.square
        least = min(experts, ceil(sqrt(experts * height / width)))
        across = next((n for n in range(least, 2 * least) if not experts % n), least)
        gap = GAP * min(height, 1)
        for index in range(experts):
            row, column = divmod(index, across)
            looks = "" if index * chosen % experts < chosen else "idle"
            left, top = x + column * (width + gap), row * (height + gap)
            add(
                "ffn", stacks[0], Box(f"expert-{index}", "ffn", left, top, width, height, "", looks)
            )
    return boxes


def _projections(model: Model, tensor: Tensor) -> Iterator[tuple[str, int, int]]:
    """Each with its size and its heads. A fused matrix is cut into its three."""
    size, term = prod(tensor.shape), tensor.site.term if tensor.site else ""
    query = model.value("heads")
    shared = model.settings.get("kv_heads", query)
    heads = {"Query": query, "Key": shared, "Value": shared}
    if term == "attention.qkv":
        for label, count in heads.items():
            yield label, size * count // sum(heads.values()), count
    else:
        label = tensor.label.removesuffix(" matrix")
        yield label, size, heads.get(label, 0)

"""What an export is, and how one is refused."""

from collections import Counter
from collections.abc import Mapping
from math import prod
from typing import NamedTuple

from ...errors import with_and
from ...model.model import Model


class Export(NamedTuple):
    text: str
    filename: str
    usage: str = ""
    """The Python that builds the model from that file."""
    notes: tuple[str, ...] = ()


def spelled(settings: Mapping[str, object]) -> str:
    """As they are typed after --set: "tied=0, norm=rms and gated=1"."""
    return with_and(f"{key}={value}" for key, value in settings.items())


def same_tensors(one: Model, other: Model) -> bool:
    return _shapes(one) == _shapes(other) and one.inventory.active == other.inventory.active


def _shapes(model: Model) -> Counter[object]:
    """Names aside, and with queries, keys and values alike whether they are fused or not."""
    shapes: Counter[object] = Counter()
    for tensor in model.inventory.declared.tensors:
        if tensor.role == "attention":
            shapes["attention", len(tensor.shape)] += tensor.count * prod(tensor.shape)
        else:
            shapes[tensor.role, tensor.shape] += tensor.count
    return shapes

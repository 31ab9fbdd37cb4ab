"""Which tensors each layer has. An inventory only says how many layers have each tensor."""

from functools import lru_cache

from ...architecture.model import Model
from ...architecture.values import Values

STACK = "layers.*."
DEEPEST = 160
"""Past this, layers are too thin to tell apart, and working out their order is not worth it."""

Order = tuple[frozenset[str], ...]
_Counts = dict[str, int]


def layer_order(model: Model) -> Order | None:
    """The names in each layer, first to last. None if all are alike, or the order is unknown."""
    counts = {t.name: t.count for t in model.inventory.tensors if t.name.startswith(STACK)}
    if len(set(counts.values())) < 2 or model.values["layers"] > DEEPEST:
        return None
    return _order(_Question(model, counts))


class _Question:
    """Equal for models that differ only in sizes, so that dragging a slider asks it once."""

    def __init__(self, model: Model, counts: _Counts) -> None:
        self.model, self.counts = model, counts
        self._key = (model.blueprint, model.changes.get("dense_layers"), *counts.items())

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Question) and self._key == other._key


@lru_cache(maxsize=16)
def _order(question: _Question) -> Order | None:
    """A layer is what the model gains when it is cut after that layer rather than before it."""
    model, counts = question.model, question.counts
    depth = model.values["layers"]
    known: dict[int, _Counts] = {0: {}, depth: counts}
    layers: list[frozenset[str]] = []
    spans = [(0, depth)]
    while spans:
        low, high = spans.pop()
        before, after = known[low], known[high]
        gains = {name: after.get(name, 0) - before.get(name, 0) for name in before | after}
        if set(gains.values()) <= {0, high - low}:
            layers += [frozenset(filter(gains.get, gains))] * (high - low)
        elif high - low == 1:
            return None  # Cutting the model changes the layers that remain.
        else:
            middle = (low + high) // 2
            built = model.family.body(_first_layers(model.values, middle))
            known[middle] = {t.name: t.count for t in built if t.name in counts}
            spans += [(middle, high), (low, middle)]
    return tuple(layers)


def _first_layers(values: Values, layers: int) -> Values:
    if (layout := values.get("layout")) is None:
        return values.changed({"layers": layers})
    # Gemma 4 counts some kinds of layer from the end, which has to stay where it is.
    depth, keyed = values["layers"], min(layers, values["keyed"])
    return values.changed(
        {
            "layers": layers,
            "keyed": keyed,
            "global": layout.global_among(layers, depth),
            "keyed_global": layout.global_among(keyed, depth),
        }
    )

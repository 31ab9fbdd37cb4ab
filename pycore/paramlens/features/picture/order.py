"""Which tensors each layer has. An inventory only says how many layers have each tensor."""

from functools import lru_cache

from ...model.model import Model
from ...model.values import Values

STACK = "layers.*."
DEEPEST = 160
"""Past this, layers are too thin to tell apart, and working out their order is not worth it."""

Order = tuple[frozenset[str], ...]
_Counts = dict[str, int]


def layer_order(model: Model) -> Order | None:
    """The names in each layer, first to last. None if all are alike, or the order is unknown."""
    counts = {t.name: t.count for t in model.inventory.tensors if t.name.startswith(STACK)}
    depth = model.settings.get("layers")  # A checkpoint with no config has no settings.
    if len(set(counts.values())) < 2 or not isinstance(depth, int) or depth > DEEPEST:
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
            built = model.family.body(_first_layers(model, middle))
            known[middle] = {t.name: t.count for t in built if t.name in counts}
            spans += [(middle, high), (low, middle)]
    return tuple(layers)


def _first_layers(model: Model, layers: int) -> Values:
    """Two families count some kinds of layer from the end, which has to stay where it is."""
    values, depth = model.values, model.values["layers"]
    changes = {"layers": layers}
    if model.family.model_type == "ernie4_5_moe":
        last = model.blueprint.data.get("moe_layer_end_index")
        after = max(model.blueprint.start["layers"] - 1 - last, 0) if last not in (None, -1) else 0
        longer = values.changed({"layers": min(layers + after, depth)})
        changes["expert_layers"] = longer["expert_layers"]
    elif "keyed_global" in model.blueprint.start:  # Gemma 4
        changes["keyed"] = min(layers, values["keyed"])
        changes["global"] = values["layout"].global_among(layers, depth)
        changes["keyed_global"] = values["layout"].global_among(changes["keyed"], depth)
    return values.changed(changes)

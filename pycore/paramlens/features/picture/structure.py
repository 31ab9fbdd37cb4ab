"""An inventory as the stages that data flows through. Nothing here knows about pixels."""

from math import gcd
from typing import NamedTuple

from ...model.inventory import Inventory, Tensor
from .blocks import Block, Piece, block_key, blocks_of
from .order import STACK, Order
from .sections import SECTIONS, WITHOUT_LAYERS, by_place, starred

_OTHER_STACKS = {"mergers": "Merger", "deepstack": "Merger", "vision.global.layers": "Global layer"}
Layer = tuple[Block, ...]


class Stage(NamedTuple):
    """A stack of layers, or the tensors that stand together before or after one."""

    key: str
    section: str
    title: str
    runs: tuple[tuple[Layer, int], ...]
    """Each layer, and how many like it come in a row."""
    stacked: bool = False
    numbered: bool = False
    """Whether the layers' places in the model are known."""

    @property
    def depth(self) -> int:
        return sum(repeats for _, repeats in self.runs)

    @property
    def total(self) -> int:
        return sum(size_of(layer) * repeats for layer, repeats in self.runs)

    def layer(self, number: int) -> Layer:
        """Counted from 1."""
        for layer, repeats in self.runs:
            if (number := number - repeats) <= 0:
                return layer
        return self.runs[-1][0]


def size_of(layer: Layer) -> int:
    return sum(block.size for block in layer)


def stages_of(inventory: Inventory, order: Order | None = None) -> list[Stage]:
    """Every tensor is in exactly one stage."""
    stages: list[Stage] = []
    for (section, turn, prefix), tensors in by_place(inventory.tensors).items():
        if prefix:
            key = prefix.replace("/", ".")
            # A checkpoint's stack may have tensors in two sections.
            key = (
                f"{section}.{key}"
                if any(s.key.startswith(key) for s in stages if s.stacked)
                else key
            )
            stages += _stacks(section, key, tensors, order, inventory.routing)
        else:
            stages.append(_loose(section, turn, tensors))
    return stages


def _loose(section: str, turn: int, tensors: list[Tensor]) -> Stage:
    pieces = _pieces(tensors, [tensor.name for tensor in tensors], [t.count for t in tensors])
    if section in WITHOUT_LAYERS:
        key, title = section, SECTIONS[section]
    elif turn:
        only_norms = all("norm" in tensor.name or tensor.role == "norm" for tensor in tensors)
        key, title = f"{section}.out", "Final norm" if only_norms else "Output"
    else:
        key, title = f"{section}.in", pieces[0].label if len(pieces) == 1 else "Input"
    return Stage(key, section, title, (((Block(key, title, pieces),), 1),))


def _stacks(
    section: str,
    key: str,
    tensors: list[Tensor],
    order: Order | None,
    routing: tuple[int, int] | None,
) -> list[Stage]:
    depths = _depths(tensors, routing[1] if routing else 0)
    names = [starred(tensor).partition("*.")[2] or tensor.name for tensor in tensors]
    copies = [tensor.count // depth for tensor, depth in zip(tensors, depths, strict=True)]
    pieces = _pieces(tensors, names, copies)
    title = _OTHER_STACKS.get(key, "Layer")

    if len(set(depths)) == 1:
        return [Stage(key, section, title, ((blocks_of(pieces), depths[0]),), True, True)]
    if order and f"{key}.*." == STACK:
        kinds = {k: blocks_of([p for p in pieces if p.tensor.name in k]) for k in set(order)}
        runs: list[tuple[Layer, int]] = []
        for kind in order:
            repeats = runs.pop()[1] if runs and runs[-1][0] is kinds[kind] else 0
            runs.append((kinds[kind], repeats + 1))
        return [Stage(key, section, title, tuple(runs), True, True)]

    # Which blocks share a layer is not known, unless every layer has them.
    groups: dict[tuple[int, str], list[Piece]] = {}
    for piece, depth in zip(pieces, depths, strict=True):
        block = "all" if depth == max(depths) else block_key(piece.key, piece.tensor.role)
        groups.setdefault((depth, block), []).append(piece)
    stages = []
    for (depth, block), group in groups.items():
        layer = blocks_of(group)
        titles = [each.title.lower() for each in layer if each.title != "Norms"] or ["norms"]
        title = " and ".join(titles).capitalize() if len(titles) < 3 else "Several blocks"
        stages.append(Stage(f"{key}.{block}{depth}", section, title, ((layer, depth),), True))
    return stages


def _depths(tensors: list[Tensor], experts: int) -> list[int]:
    """How many layers have each. A second `*` is an index within the layer, such as an expert's."""
    plain = [tensor for tensor in tensors if tensor.name.count("*") == 1]
    usual = max((t.count for t in plain), default=gcd(*(t.count for t in tensors if t.count > 1)))
    routed = max((tensor.count for tensor in plain if tensor.role == "router"), default=0)
    depths = []
    for tensor in tensors:
        count, guesses = tensor.count, [usual] if tensor.name.count("*") > 1 else []
        if guesses and tensor.role == "experts":
            guesses = [count // experts if experts and count % experts == 0 else 0, routed, usual]
        depths.append(next((n for n in guesses if n and count % n == 0), count))
    return depths


def _pieces(tensors: list[Tensor], names: list[str], copies: list[int]) -> list[Piece]:
    """A checkpoint may use one name for tensors of several shapes, but keys must differ."""
    pieces: dict[str, Piece] = {}
    for tensor, name, times in zip(tensors, names, copies, strict=True):
        key = name.replace("/", ".")
        key = f"{key}~{len(pieces)}" if key in pieces else key
        pieces[key] = Piece(key, tensor, times)
    return list(pieces.values())

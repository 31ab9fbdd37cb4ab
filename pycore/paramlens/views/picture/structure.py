"""An inventory as the stages that data flows through. Nothing here knows about pixels."""

import re
from typing import NamedTuple

from ...inventory import Inventory, Tensor
from .blocks import Block, Piece, block_key, blocks_of
from .order import STACK, Order

SECTIONS = {
    "vision": "Vision tower",
    "audio": "Audio tower",
    "tower": "Tower",
    "embeddings": "Embeddings",
    "encoder": "Encoder",
    "decoder": "Decoder",
    "layers": "Layers",
    "head": "Output head",
}
"""In the order that data meets them."""
_BEFORE = r"emb|patch|posit|class_?token|conv|tiles_before|^inputs\.|^\w+\.input|pre_|wte|wpe"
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
    groups: dict[tuple[str, int, str], list[Tensor]] = {}
    for tensor in inventory.tensors:
        groups.setdefault(_place(tensor), []).append(tensor)
    towers = [section for section in ("vision", "audio") if any(p[0] == section for p in groups)]
    if towers and ("tower", 2, "") in groups:  # A projector, which follows its tower.
        groups.setdefault((towers[0], 2, ""), []).extend(groups.pop(("tower", 2, "")))
    stages: list[Stage] = []
    for place in sorted(groups, key=lambda place: (list(SECTIONS).index(place[0]), place[1])):
        section, turn, prefix = place
        if prefix:
            stages += _stacks(section, prefix, groups[place], order, inventory.routing)
        else:
            stages.append(_loose(section, turn, groups[place]))
    return stages


def _place(tensor: Tensor) -> tuple[str, int, str]:
    """Its section, its turn there (before, among or after the layers), and its stack's name."""
    name, role = tensor.name, tensor.role
    prefix = name.partition("*")[0].rstrip(".") or "layers" if "*" in name else ""
    side = re.match(r"(?:model\.)?(encoder|decoder)\.", name)
    if role == "tower":
        if "audio" in name or tensor.label.startswith("Audio"):
            section = "audio"
        elif re.search(r"vis|merger|deepstack|^embedding\.|^layers|^final", name):
            section = "vision"
        else:
            section = "tower"
    elif role == "head" or name.startswith("head."):
        section = "head"
    elif side:
        section = side[1]
    elif prefix or not (role.endswith("embedding") or re.search(_BEFORE, name)):
        section = "layers"
    else:
        section = "layers" if "project_out" in name else "embeddings"
    if prefix:
        return section, 1, prefix
    leads = section != "layers" and re.search(_BEFORE, name) and "projector" not in name
    return section, 0 if leads or section in ("embeddings", "head") else 2, ""


def _loose(section: str, turn: int, tensors: list[Tensor]) -> Stage:
    pieces = _pieces(tensors, [tensor.name for tensor in tensors], [t.count for t in tensors])
    if section in ("embeddings", "head"):
        key, title = section, SECTIONS[section]
    elif turn:
        only_norms = all("norm" in tensor.name or tensor.role == "norm" for tensor in tensors)
        key, title = f"{section}.out", "Final norm" if only_norms else "Output"
    else:
        key, title = f"{section}.in", pieces[0].label if len(pieces) == 1 else "Input"
    return Stage(key, section, title, (((Block(key, title, tuple(pieces)),), 1),))


def _stacks(
    section: str,
    prefix: str,
    tensors: list[Tensor],
    order: Order | None,
    routing: tuple[int, int] | None,
) -> list[Stage]:
    experts = routing[1] if routing else 0
    plain = max((t.count for t in tensors if t.name.count("*") == 1), default=1)
    depths = [_layers_with(tensor, experts, plain) for tensor in tensors]
    names = [tensor.name.partition("*.")[2] or tensor.name for tensor in tensors]
    copies = [tensor.count // depth for tensor, depth in zip(tensors, depths, strict=True)]
    pieces, key = _pieces(tensors, names, copies), prefix.replace("/", ".")
    title = _OTHER_STACKS.get(prefix, "Layer")

    if len(set(depths)) == 1:
        return [Stage(key, section, title, ((blocks_of(pieces), depths[0]),), True, True)]
    if order and f"{prefix}.*." == STACK:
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
        title = max(layer, key=lambda block: block.size).title + " etc." * (len(layer) > 1)
        stages.append(Stage(f"{key}.{block}{depth}", section, title, ((layer, depth),), True))
    return stages


def _layers_with(tensor: Tensor, experts: int, plain: int) -> int:
    """A second `*` in a name stands for the index of an expert, or of something else in a layer."""
    if tensor.name.count("*") < 2:
        return tensor.count
    if tensor.role == "experts" and experts and tensor.count % experts == 0:
        return tensor.count // experts
    return plain if tensor.count % plain == 0 else 1


def _pieces(tensors: list[Tensor], names: list[str], copies: list[int]) -> list[Piece]:
    """A checkpoint may use one name for tensors of several shapes, but keys must differ."""
    pieces: dict[str, Piece] = {}
    for tensor, name, times in zip(tensors, names, copies, strict=True):
        key = name.replace("/", ".")
        key = f"{key}~{len(pieces)}" if key in pieces else key
        pieces[key] = Piece(key, tensor, times)
    return list(pieces.values())

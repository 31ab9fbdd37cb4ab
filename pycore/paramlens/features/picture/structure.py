"""An inventory as the stages, layers and blocks that data flows through. No pixels here."""

import re
from functools import lru_cache
from itertools import compress, groupby
from math import gcd, prod
from typing import NamedTuple, get_args

from ...model.inventory import Inventory, Tensor
from ...model.layers import Section, Site, Sublayer
from ...model.parts import PART_OF
from .guessed_sites import site_of, starred

SECTIONS: dict[Section, str] = {
    "vision": "Vision tower",
    "audio": "Audio tower",
    "tower": "Tower",
    "embeddings": "Embeddings",
    "encoder": "Encoder",
    "decoder": "Decoder",
    "layers": "Layers",
    "head": "Output head",
    "speech": "Speech output",
    "unclassified": "Unclassified",
}
"""In the order that data meets them."""
WITHOUT_LAYERS = ("embeddings", "head", "unclassified")
DEEPEST = 160
"""Past this, layers are too thin to tell apart, so they are grouped by kind."""
_TITLES: dict[Sublayer, str] = {
    "ngrams": "N-gram embedding",
    "borrowed": "For the shared block",
    "first": "First feed-forward",
    "mixer": "State space",
    "attention": "Attention",
    "cross": "Cross-attention",
    "convolution": "Convolution",
    "ffn": "Feed-forward",
    "experts": "Experts",
    "shared": "Shared expert",
    "second": "Second feed-forward",
    "input": "Per-layer input",
    "rest": "Other",
}
_PLACES: dict[str, int] = {sublayer: place for place, sublayer in enumerate(get_args(Sublayer))}
_OTHER_STACKS = {
    "shared_blocks": "Shared block",
    "mergers": "Merger",
    "deepstack": "Merger",
    "vision.global.layers": "Global layer",
    "talker.layers": "Talker layer",
    "predictor.layers": "Code predictor layer",
    "vocoder.layers": "Vocoder layer",
}
_VAGUE = r"Unclassified|Norm,|(Tower|Other|Head|Attention|Feed-forward|State-space) (matrix|bias|w)"
"""Labels in a checkpoint that say less than the tensor's name does."""


class Piece(NamedTuple):
    """A tensor as it stands in one layer, or outside the layers."""

    key: str
    """Its name within the layer."""
    tensor: Tensor
    copies: int = 1
    """More than one where a checkpoint stores each expert apart."""

    @property
    def site(self) -> Site:
        return site_of(self.tensor)

    @property
    def is_norm(self) -> bool:
        return self.site.kind.startswith("norm")

    @property
    def size(self) -> int:
        return self.copies * prod(self.tensor.shape)

    @property
    def part(self) -> str:
        return "unclassified" if self.tensor.unclassified else PART_OF[self.tensor.role]

    @property
    def label(self) -> str:
        """Without the name of its stack, which the heading gives."""
        return _label(self.tensor.label, self.key, self.is_norm)


@lru_cache(maxsize=1024)  # The same labels recur on every move of a slider.
def _label(label: str, key: str, is_norm: bool) -> str:
    label = label.removesuffix(" (inferred)")  # The table says so, and here it would not fit.
    if re.match(_VAGUE, label):
        return key
    label = re.sub(r"^(Encoder|Decoder|Vision|Audio( encoder)?|Shared expert): ", "", label)
    if is_norm and "norm" not in label.lower():
        label = re.sub(r"(?i)(^|: )(before|after|on|in) ", _with_norm, label, count=1)
        label = re.sub(r"(?i)^final,", "Final norm,", label)
    return label if label == key else label[:1].upper() + label[1:]


class Block:
    def __init__(self, key: str, title: str, pieces: list[Piece]) -> None:
        self.key, self.title, self.pieces = key, title, pieces
        self.place = _PLACES.get(key, 0)
        self.size = sum(piece.size for piece in pieces)
        self.part = max(pieces, key=lambda piece: piece.size).part
        self.size_of_part = sum(piece.size for piece in pieces if piece.part == self.part)
        """Without its norms, so that it agrees with the figures elsewhere in the page."""


Layer = tuple[Block, ...]


class Stage(NamedTuple):
    """A stack of layers, or the tensors that stand together before or after one."""

    key: str
    section: Section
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


def stages_of(inventory: Inventory) -> list[Stage]:
    """Every tensor is in exactly one stage."""
    stages: list[Stage] = []
    for (section, turn, stack), tensors in _by_place(inventory.tensors).items():
        if stack:
            key = stack.replace("/", ".")
            if any(stage.key.startswith(key) for stage in stages if stage.stacked):
                key = f"{section}.{key}"  # A checkpoint's stack may have tensors in two sections.
            stages += _stacks(section, key, tensors, inventory.routing)
        else:
            stages.append(_loose(section, turn, tensors))
    return stages


def _by_place(tensors: list[Tensor]) -> dict[tuple[Section, int, str], list[Tensor]]:
    """By section, by turn there (0 before its layers, 1 among them, 2 after), and by stack."""
    groups: dict[tuple[Section, int, str], list[Tensor]] = {}
    for tensor in tensors:
        site = site_of(tensor)
        turn = 1 if site.stack else 0 if site.is_input or site.section in WITHOUT_LAYERS else 2
        groups.setdefault((site.section, turn, site.stack), []).append(tensor)
    towers = [place[0] for place in sorted(groups, reverse=True) if place[0] in ("vision", "audio")]
    if towers and ("tower", 2, "") in groups:  # A checkpoint's projector follows its tower.
        groups.setdefault((towers[0], 2, ""), []).extend(groups.pop(("tower", 2, "")))
    places = sorted(groups, key=lambda place: (list(SECTIONS).index(place[0]), place[1]))
    return {place: groups[place] for place in places}


def _blocks(pieces: list[Piece]) -> Layer:
    """One layer's blocks, in the order that data meets them."""
    found: dict[Sublayer, list[Piece]] = {}
    for piece in pieces:
        found.setdefault(piece.site.sublayer, []).append(piece)
    leading = found.pop("leading", [])
    for key in [key for key in found if _only_norms(found[key])]:
        # Experts are their layer's feed-forward half, and take its norms.
        norms = found.pop(key)
        found.setdefault("experts" if key == "ffn" and "experts" in found else "rest", []).extend(
            norms
        )
    keys = sorted(found, key=_PLACES.__getitem__) or ["rest"]
    found[keys[0]] = leading + found.get(keys[0], [])
    return tuple(
        Block(
            key,
            "Norms" if _only_norms(found[key]) else _TITLES[key],
            sorted(found[key], key=lambda piece: piece.site.step),
        )
        for key in keys
    )


def _only_norms(pieces: list[Piece]) -> bool:
    return all(piece.is_norm for piece in pieces)


def _with_norm(place: re.Match[str]) -> str:
    return f"{place[1]}norm {place[2].lower()} "


def _loose(section: Section, turn: int, tensors: list[Tensor]) -> Stage:
    pieces = _pieces(tensors, [tensor.name for tensor in tensors], [t.count for t in tensors])
    key: str
    if section in WITHOUT_LAYERS:
        key, title = section, SECTIONS[section]
    elif turn:
        key, title = f"{section}.out", "Final norm" if _only_norms(pieces) else "Output"
    else:
        key, title = f"{section}.in", pieces[0].label if len(pieces) == 1 else "Input"
    return Stage(key, section, title, (((Block(key, title, pieces),), 1),))


def _stacks(
    section: Section, key: str, tensors: list[Tensor], routing: tuple[int, int] | None
) -> list[Stage]:
    depths = _depths(tensors, routing[1] if routing else 0)
    names = [starred(tensor).partition("*.")[2] or tensor.name for tensor in tensors]
    copies = [tensor.count // depth for tensor, depth in zip(tensors, depths, strict=True)]
    pieces = _pieces(tensors, names, copies)
    title = _OTHER_STACKS.get(key, "Layer")

    if len(set(depths)) == 1:
        return [Stage(key, section, title, ((_blocks(pieces), depths[0]),), True, True)]
    masks = [tensor.layers or 0 for tensor in tensors]
    depth = max(masks).bit_length()
    if 0 < depth <= DEEPEST:
        order = [tuple(mask >> layer & 1 for mask in masks) for layer in range(depth)]
        kinds = {kind: _blocks(list(compress(pieces, kind))) for kind in set(order)}
        runs = tuple((kinds[kind], len(list(alike))) for kind, alike in groupby(order))
        return [Stage(key, section, title, runs, True, True)]

    # Which blocks share a layer is not known, unless every layer has them.
    groups: dict[tuple[int, str], list[Piece]] = {}
    for piece, depth in zip(pieces, depths, strict=True):
        block: str = "all" if depth == max(depths) else piece.site.sublayer
        groups.setdefault((depth, block), []).append(piece)
    stages = []
    for (depth, block), group in groups.items():
        layer = _blocks(group)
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

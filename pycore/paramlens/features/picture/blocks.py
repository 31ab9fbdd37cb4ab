"""Tensors as the picture draws them, gathered into the blocks of a layer."""

import re
from functools import lru_cache
from math import prod
from typing import NamedTuple

from ...model.inventory import Role, Tensor
from ...model.parts import GROUPS

PART_OF = {role: key for key, (_, roles) in GROUPS.items() for role in roles}
# Key, title, the pattern that finds it in a name, and its place in a layer. The first match wins.
_BLOCKS = (
    ("first", "First feed-forward", r"^first\.", 0),
    ("second", "Second feed-forward", r"^second\.", 8),
    ("convolution", "Convolution", r"^convolution\.", 4),
    ("cross", "Cross-attention", r"cross(?!\.ffn)|encoder_attn|EncDec", 3),
    ("shared", "Shared expert", r"shared(\.|_expert)", 7),
    ("experts", "Experts", r"experts|router|^latent\.", 6),
    ("mixer", "State space", r"^mixer\.", 1),
    ("attention", "Attention", r"^(?!post_att).*([aA]ttention|attn|compressor|indexer)", 2),
    (
        "ffn",
        "Feed-forward",
        r"ffn|mlp|dense_output|feed_?forward|fc\d|^post_att|^(intermediate|output)\.dense",
        5,
    ),
    ("input", "Per-layer input", r"^input\.", 9),
    ("rest", "Other", "", 10),
)
_BY_ROLE: dict[Role, tuple[str, ...]] = {
    "attention": ("attention", "cross"),
    "state_space": ("mixer",),
    "ffn": ("ffn", "shared", "experts"),
    "experts": ("experts",),
    "router": ("experts",),
}
"""A role outranks a name: the blocks that it allows, the usual one first."""
_TITLES = {key: title for key, title, _, _ in _BLOCKS}
_PLACES = {key: place for key, _, _, place in _BLOCKS}
_TURNS = {"key": 1, "value": 2, "up": 1, "output": 3, "down": 3}
_VAGUE = r"Unclassified|Norm,|(Tower|Other|Head|Attention|Feed-forward|State-space) (matrix|bias|w)"
"""Labels in a checkpoint that say less than the tensor's name does."""
_LEADS_A_LAYER = ("norm.", "input_norm.", "mixer_norm.", "input_layernorm.", "ln_1.")


class Piece(NamedTuple):
    """A tensor as it stands in one layer, or outside the layers."""

    key: str
    """Its name within the layer."""
    tensor: Tensor
    copies: int = 1
    """More than one where a checkpoint stores each expert apart."""

    @property
    def size(self) -> int:
        return self.copies * prod(self.tensor.shape)

    @property
    def part(self) -> str:
        return "unclassified" if self.tensor.unclassified else PART_OF[self.tensor.role]

    @property
    def label(self) -> str:
        """Without the name of its stack, which the heading gives."""
        label = self.tensor.label
        if re.match(_VAGUE, label):
            return self.key
        label = re.sub(r"^(Encoder|Decoder|Vision|Audio( encoder)?|Shared expert): ", "", label)
        if "norm." in self.key and "norm" not in label.lower():
            label = re.sub(r"(?i)(^|: )(before|after|on|in) ", _with_norm, label, count=1)
            label = re.sub(r"(?i)^final,", "Final norm,", label)
        return label if label == self.key else label[:1].upper() + label[1:]


class Block:
    def __init__(self, key: str, title: str, pieces: list[Piece]) -> None:
        self.key, self.title, self.pieces = key, title, pieces
        self.place = _PLACES.get(key, 0)
        self.size = sum(piece.size for piece in pieces)
        self.part = max(pieces, key=lambda piece: piece.size).part
        self.size_of_part = sum(piece.size for piece in pieces if piece.part == self.part)
        """Without its norms, so that it agrees with the figures elsewhere in the page."""


def blocks_of(pieces: list[Piece]) -> tuple[Block, ...]:
    """One layer's blocks, in the order that data meets them."""
    found: dict[str, list[Piece]] = {}
    leading = [piece for piece in pieces if piece.key.startswith(_LEADS_A_LAYER)]
    for piece in pieces:
        if piece not in leading:
            found.setdefault(block_key(piece.key, piece.tensor.role), []).append(piece)
    for key in [key for key in found if _only_norms(found[key])]:
        # Experts are their layer's feed-forward half, and take its norms.
        heir = "experts" if key == "ffn" and "experts" in found else "rest"
        norms = found.pop(key)
        found.setdefault(heir, []).extend(norms)
    keys = sorted(found, key=_PLACES.__getitem__) or ["rest"]
    found[keys[0]] = leading + found.get(keys[0], [])
    return tuple(
        Block(
            key,
            "Norms" if _only_norms(found[key]) else _TITLES[key],
            sorted(found[key], key=_turn),
        )
        for key in keys
    )


@lru_cache(maxsize=1024)
def block_key(name: str, role: Role) -> str:
    key = next(key for key, _, pattern, _ in _BLOCKS if re.search(pattern, name))
    allowed = _BY_ROLE.get(role, (key,))
    return key if key in allowed else allowed[0]


def _only_norms(pieces: list[Piece]) -> bool:
    return all(piece.tensor.role == "norm" or "norm." in piece.key for piece in pieces)


def _with_norm(place: re.Match[str]) -> str:
    return f"{place[1]}norm {place[2].lower()} "


def _turn(piece: Piece) -> int:
    """Within a block: the norm before it, what makes its inputs, its output, the norm after."""
    label = piece.tensor.label.rpartition(": ")[2].lower()
    if label.startswith("before") or piece.key.startswith(_LEADS_A_LAYER):
        return -2
    if piece.tensor.role == "router":
        return -1
    if label.startswith("after"):
        return 4
    if piece.key.startswith("latent.up"):
        return 3
    step = re.match(r"(?:experts’ )?(key|value|up|output|down)(?: latent)? (matri|bias)", label)
    return _TURNS[step[1]] if step and not piece.key.startswith("indexer") else 0

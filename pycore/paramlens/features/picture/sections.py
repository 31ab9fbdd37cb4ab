"""Where in the model a tensor stands, going by its role and its name."""

import re

from ...model.inventory import Tensor

SECTIONS = {
    "vision": "Vision tower",
    "audio": "Audio tower",
    "tower": "Tower",
    "embeddings": "Embeddings",
    "encoder": "Encoder",
    "decoder": "Decoder",
    "layers": "Layers",
    "head": "Output head",
    "unclassified": "Unclassified",
}
"""In the order that data meets them."""
WITHOUT_LAYERS = ("embeddings", "head", "unclassified")
_BEFORE = (
    r"emb|relative|patch|posit|class_?token|conv|tiles_before|^inputs\.|^\w+\.input|pre_|wte|wpe"
)

Place = tuple[str, int, str]
"""A section, a turn there (0 before its layers, 1 among them, 2 after), and any stack's name."""


def by_place(tensors: list[Tensor]) -> dict[Place, list[Tensor]]:
    """In the order that data meets them."""
    groups: dict[Place, list[Tensor]] = {}
    for tensor in tensors:
        groups.setdefault(_place(tensor), []).append(tensor)
    towers = [section for section in ("vision", "audio") if any(p[0] == section for p in groups)]
    if towers and ("tower", 2, "") in groups:  # A projector, which follows its tower.
        groups.setdefault((towers[0], 2, ""), []).extend(groups.pop(("tower", 2, "")))
    places = sorted(groups, key=lambda place: (list(SECTIONS).index(place[0]), place[1]))
    return {place: groups[place] for place in places}


def starred(tensor: Tensor) -> str:
    """A checkpoint keeps the index in the name of a tensor that only one layer has."""
    if "*" in tensor.name or tensor.role == "position_embedding":
        return tensor.name
    return re.sub(r"\b(layers?|h|blocks?|blk)\.\d+\.", r"\1.*.", tensor.name, count=1)


def _place(tensor: Tensor) -> Place:
    name, role = starred(tensor), tensor.role
    prefix = name.partition("*")[0].rstrip(".") or "layers" if "*" in name else ""
    side = re.match(r"(?:model\.)?(encoder|decoder)\.", name)
    if tensor.unclassified and not prefix:
        return "unclassified", 0, ""
    if role == "tower":
        if "audio" in name or tensor.label.startswith("Audio"):
            section = "audio"
        elif re.search(r"vis|merger|deepstack|^embedding\.|^layers|^final", name):
            section = "vision"
        else:
            section = "tower"
    elif role == "head" or name.startswith("head."):
        section = "head"
    elif role == "token_embedding" and not prefix and ":" not in tensor.label:
        section = "embeddings"  # A checkpoint may file a shared table under either stack.
    elif side:
        section = side[1]
    elif prefix or not (role.endswith("embedding") or re.search(_BEFORE, name)):
        section = "layers"
    else:
        section = "layers" if "project_out" in name else "embeddings"
    if prefix:
        return section, 1, prefix
    leads = section != "layers" and re.search(_BEFORE, name) and "projector" not in name
    return section, 0 if leads or section in WITHOUT_LAYERS else 2, ""

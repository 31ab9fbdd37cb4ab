"""One sentence on what a tensor, a block or a stage does."""

import re

from ...model.inventory import Tensor
from .blocks import block_key
from .glossary import BIASES, ROLES, TENSORS
from .structure import Stage

BLOCKS = {
    "attention": "Attention lets each position gather from others.",
    "cross": "Cross-attention lets each token gather from the encoded input.",
    "mixer": "The mixer carries information along the sequence, in a state of fixed size.",
    "ffn": "The feed-forward network works on each position alone.",
    "first": "The first of two feed-forward networks, each of which works on a frame alone.",
    "second": "The second of two feed-forward networks, each of which works on a frame alone.",
    "convolution": "The convolution blends each moment of sound with those just before it.",
    "experts": "Each expert is a feed-forward network, and the router picks some for each token.",
    "shared": "The shared expert is a feed-forward network that every token goes through.",
    "input": "This layer is given a small embedding of the token that is its own.",
    "rest": "What the layer has besides its main blocks.",
}
_SYNONYMS = {
    r"^(en|de)coder\.positions$": "distances",
    r"\.class_token$": ".class",
    r"heavy_compressor": "compressor",
    r"_streams": ".streams",
}
_OURS = (
    "layers|encoder|decoder|embedding|inputs|distances|final|head"
    "|vision|audio|projector|mergers|deepstack"
)
_ALONE = ("head", "router", "streams", "distances")
"""Other names of one word mean something only in a tower."""
_BY_LABEL = {
    "Token table": "embedding.tokens",
    "Token-type table": "embedding.types",
    "Query, key and value": "attention.qkv",
    "Query": "attention.query",
    "Key": "attention.key",
    "Value": "attention.value",
    "Gate": "ffn.gate",
    "Up": "ffn.up",
    "Down": "ffn.down",
    "Router": "router",
    "Pooler": "head.pooler",
}
"""A checkpoint has names of its own, but its reader labels the commonest tensors as we do."""


def of_tensor(tensor: Tensor) -> str:
    stem = re.sub(r"\.(weight|bias)$", "", tensor.name)
    is_bias = tensor.name.endswith(".bias")
    if norm := re.fullmatch(r"(.*), (scale|bias)", tensor.label):
        return _of_norm(norm[1].rpartition(": ")[2].lower(), norm[2] == "bias")
    key = _entry(stem, tensor)
    if key is None:
        return ROLES[tensor.role]
    if not is_bias:
        return TENSORS[key]
    owner = re.sub(r" bias(es)?$", "", tensor.label.rpartition(": ")[2]).lower()
    if tensor.role == "experts":
        return f"Adds a learned number to each output of the {owner} matrices, whatever the token."
    source = "convolution" if "conv" in key else "matrix"
    owner = "its" if "." in owner or source in owner else f"the {owner}"
    return BIASES.get(key, f"Adds a learned number to each output of {owner} {source}.")


def of_stage(stage: Stage) -> str:
    if stage.title == "Merger":
        return "A merger joins neighbouring patches, and resizes them for what reads them next."
    if stage.stacked:
        return "Each block of a layer reads the vectors that reach it, and adds its result to them."
    if stage.key == "embeddings":
        return "The model starts by turning each token into a vector of numbers."
    if stage.key == "unclassified":
        return "Their names do not tell us what these do, or where they stand."
    if stage.key == "head":
        return "The head turns the last vectors into the model’s answer."
    if stage.key.endswith(".in"):
        return "What prepares the input for these layers."
    return "What stands outside these layers, mostly to finish their output."


def _entry(stem: str, tensor: Tensor) -> str | None:
    if stem.endswith("attention.gate") and tensor.shape == (1,):
        return "attention.switch"
    if stem == "encoder.positions" and tensor.role == "tower":
        return "positions"
    for pattern, name in _SYNONYMS.items():
        stem = re.sub(pattern, name, stem)
    steps = stem.split(".")
    endings = (".".join(steps[start:]) for start in range(len(steps)))
    key = next((ending for ending in endings if ending in TENSORS), None)
    is_ours = re.match(_OURS, stem) and (
        tensor.role == "tower" or key in _ALONE or "." in (key or "")
    )
    if key and is_ours and not tensor.unclassified:
        return key
    kind = re.sub(r" (matrix|bias)$", "", tensor.label)
    if kind == "Output":
        key = "head" if tensor.role == "head" else "attention.output"
    else:
        key = _BY_LABEL.get(kind)
    crossed = f"cross.{key}"
    return crossed if crossed in TENSORS and block_key(stem, tensor.role) == "cross" else key


def _of_norm(label: str, is_bias: bool) -> str:
    if label.startswith(("before", "after", "in ", "on ")):
        where = label
    else:
        places = {"final": "after the last layer", "input norm": "on the way in"}
        where = places.get(label, "at this step")
    action = "shifts" if is_bias else "scales"
    return (
        f"The norm {where} brings a vector’s numbers to a steady size, and this then {action} "
        "each by a learned amount."
    )

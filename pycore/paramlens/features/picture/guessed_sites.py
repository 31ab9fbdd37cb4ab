"""Where a checkpoint's tensor stands, going by its role and its name. A family declares this."""

import re
from functools import lru_cache

from ...model.inventory import Tensor
from ...model.layers import (
    AFTER,
    BEFORE,
    FIRST,
    LAST,
    ROUTE,
    SECOND,
    THIRD,
    Role,
    Section,
    Site,
    Sublayer,
    TensorKind,
)

_SUBLAYERS: tuple[tuple[Sublayer, str], ...] = (
    ("first", r"^first\."),
    ("second", r"^second\."),
    ("convolution", r"^convolution\."),
    ("cross", r"cross(?!\.ffn)|encoder_attn|EncDec"),
    ("shared", r"shared(\.|_expert)"),
    ("experts", r"experts|router|^latent\."),
    ("mixer", r"^mixer\."),
    ("attention", r"^(?!post_att).*([aA]ttention|attn|compressor|indexer)"),
    ("ffn", r"ffn|mlp|dense_output|feed_?forward|fc\d|^post_att|^(intermediate|output)\.dense"),
    ("input", r"^input\."),
    ("rest", ""),
)
"""The first that matches wins."""
_BY_ROLE: dict[Role, tuple[Sublayer, ...]] = {
    "attention": ("attention", "cross"),
    "state_space": ("mixer",),
    "ffn": ("ffn", "shared", "experts"),
    "experts": ("experts",),
    "router": ("experts",),
}
"""A role outranks a name: the sublayers that it allows, the usual one first."""
_LEADING_NORMS = ("norm.", "input_norm.", "mixer_norm.", "input_layernorm.", "ln_1.")
_STEPS = {"key": SECOND, "value": THIRD, "up": SECOND, "output": LAST, "down": LAST}
_INPUTS = r"emb|relative|patch|posit|class_?token|conv|^\w+\.input|pre_|wte|wpe"
_TERMS = {
    "Token table": "embedding.tokens",
    "Token-type table": "embedding.types",
    "Query, key and value": "attention.qkv",
    "Query": "attention.query",
    "Key": "attention.key",
    "Value": "attention.value",
    "Output": "attention.output",
    "Gate": "ffn.gate",
    "Up": "ffn.up",
    "Down": "ffn.down",
    "Router": "router",
    "Pooler": "head.pooler",
}
"""A checkpoint has names of its own, but its reader labels the commonest tensors as we do."""


def site_of(tensor: Tensor) -> Site:
    label = tensor.label.removesuffix(" (inferred)")
    return tensor.site or _guess(starred(tensor), label, tensor.role, tensor.unclassified)


def starred(tensor: Tensor) -> str:
    """A checkpoint keeps the index in the name of a tensor that only one layer has."""
    if "*" in tensor.name or tensor.role == "position_embedding":
        return tensor.name
    return re.sub(r"\b(layers?|h|blocks?|blk)\.\d+\.", r"\1.*.", tensor.name, count=1)


def sublayer_named(name: str, role: Role) -> Sublayer:
    found = next(sublayer for sublayer, pattern in _SUBLAYERS if re.search(pattern, name))
    allowed = _BY_ROLE.get(role, (found,))
    return found if found in allowed else allowed[0]


@lru_cache(maxsize=4096)
def _guess(name: str, label: str, role: Role, unclassified: bool) -> Site:
    before, star, after = name.partition("*")
    stack, own = (before.rstrip("._") or "layers", after[1:] or name) if star else ("", name)
    section = "unclassified" if unclassified and not stack else _section(name, label, role, stack)
    is_input = section != "layers" and bool(re.search(_INPUTS, name)) and "projector" not in name
    kind: TensorKind = "bias" if name.endswith(".bias") else "other"
    if role == "norm" or "norm." in own:
        kind = "norm_bias" if kind == "bias" else "norm_scale"
    term = _TERMS.get(re.sub(r" (matrix|bias)$", "", label), "")
    if role == "head" and term != "head.pooler":
        term = term and "head"
    if own.startswith(_LEADING_NORMS):
        return Site(kind, term, "leading", BEFORE, section, stack, is_input)
    return Site(kind, term, sublayer_named(own, role), _step(label, role), section, stack, is_input)


def _section(name: str, label: str, role: Role, stack: str) -> Section:
    if role == "tower":
        if "audio" in name or label.startswith("Audio"):
            return "audio"
        is_vision = re.search(r"vis|merger|deepstack|^embedding\.|^layers|^final", name)
        return "vision" if is_vision else "tower"
    if role == "head" or name.startswith("head."):
        return "head"
    if role == "token_embedding" and not stack:
        return "embeddings"  # A checkpoint may file a shared table under either stack.
    if side := re.match(r"(?:model\.)?(encoder|decoder)\.", name):
        return "encoder" if side[1] == "encoder" else "decoder"
    is_input = role.endswith("embedding") or re.search(_INPUTS, name)
    return "embeddings" if is_input and not stack and "project_out" not in name else "layers"


def _step(label: str, role: Role) -> int:
    words = label.rpartition(": ")[2].lower()
    if words.startswith(("before", "after")):
        return BEFORE if words.startswith("before") else AFTER
    if role == "router":
        return ROUTE
    step = re.match(r"(?:experts’ )?(key|value|up|output|down)(?: latent)? (matri|bias)", words)
    return _STEPS[step[1]] if step else FIRST

"""The FLOPs that one token spends on weights: a product and a sum for each that it meets."""

from ...model.inventory import ROLES, Role, Tensor
from ...model.model import Model

_FREE = ("token_embedding", "position_embedding", "norm", "tower")
_ONCE_PER_TEXT = ("head.pooler.", "head.classifier.", "head.choice.", "head.next.")
"""In a model with a pooler, these see one token of each text."""


def matrix_flops(model: Model) -> dict[Role, int]:
    inventory = model.inventory
    pooled = any(t.name == "head.pooler.weight" for t in inventory.tensors)
    flops = dict.fromkeys(ROLES, 0)
    for tensor in inventory.tensors:
        is_matrix = tensor.role not in _FREE and tensor.name.endswith(".weight")
        if is_matrix and not (pooled and tensor.name.startswith(_ONCE_PER_TEXT)):
            runs, out_of = _runs(model, tensor)
            flops[tensor.role] += 2 * tensor.total * runs // out_of
    if inventory.head_reuses:
        flops["head"] += 2 * inventory.head_reuses.total
    return flops


def _runs(model: Model, tensor: Tensor) -> tuple[int, int]:
    """How often a token meets each of the tensor's weights, as a fraction."""
    v, fields, name = model.values, model.blueprint.start, tensor.name
    if tensor.role == "experts" and model.inventory.routing:
        return model.inventory.routing
    if "layers_per_group" in fields and name.startswith("layers."):
        return v["layers"], v["groups"]
    if ".cross." in name and "decoder_layers" not in fields:
        # A sound's keys and values are made once; with no encoder, there is nothing to attend to.
        return int("encoder" in fields and not name.endswith(("key.weight", "value.weight"))), 1
    if "cross_layers" in fields and tensor.role == "ffn":
        return v["layers"] - v["cross_layers"], v["layers"]
    return 1, 1

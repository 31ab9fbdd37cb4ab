"""What a sequence keeps however long it grows: the memory of mixers and of compressors."""

from math import prod
from typing import NamedTuple

from ...model.model import Model


class State(NamedTuple):
    kind: str
    layers: int
    keeps: int
    """The values in one layer."""

    def size(self, cache_bits: int) -> int:
        """In bytes. It is rewritten at every token, so it is not quantised with the cache."""
        bits = 32 if self.kind == "recurrent" else max(cache_bits, 16)
        return self.layers * self.keeps * bits // 8


def fixed_state(model: Model) -> list[State]:
    v, found = model.values, []
    for tensor in model.inventory.tensors:
        name, size = tensor.name.removeprefix("layers.*."), prod(tensor.shape)
        if name == "mixer.conv.weight":
            # One past input for each weight of each filter.
            found.append(State("convolution", tensor.count, size))
        elif name == "mixer.decay":
            delta_net = "mixer_key_heads" in model.blueprint.start
            channels = v["ssm_heads"] * v["ssm_head_dim"] if delta_net else v["mixer_width"]
            found.append(State("recurrent", tensor.count, channels * v["state"]))
        elif name.endswith("compressor.position_bias"):
            # A key and a gate for each token of the unfinished entry, and of any that it overlaps.
            entries = 1 if name.startswith("heavy") else 2
            found.append(State("compressor", tensor.count, 2 * entries * size))
    return found

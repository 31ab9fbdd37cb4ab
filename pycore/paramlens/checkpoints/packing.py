"""Quantised weights: how many parameters a stored value holds, and which tensors are scales."""

import re
from collections.abc import Mapping
from math import prod
from typing import Any, Literal

from .protocol import Entry
from .safetensors import BITS
from .schemes import Scheme
from .shapes import Shapes

Shape = tuple[int, ...]
Unpacked = tuple[Shape, Literal["", "bits", "packing"]]
Width = tuple[int | None, bool]
"""Bits for each weight, None if they cannot be known; and whether that is an inference."""
CONTAINERS = ("U8", "I8", "I16", "U16", "I32", "U32")
_SCALE = re.compile(
    r"(?:^|[._])(?:qzeros|g_idx|absmax|quant_map|quant_state\.\w+|SCB|scale_inv|zero_point"
    r"|weight_(?:scale(?:_2)?|shape|format)|(?:input|activation|global|pre_quant)_scale)$"
)
_CACHE_SCALE = re.compile(r"(?:attn|[kv]_proj)\.(?:[qkv]|kv|prob|output)_scale$")
_UNKNOWN_PACKING = ("q_weight", "W_q", "trellis", "codes", "_data")


class Packing:
    def __init__(
        self, tensors: dict[str, Entry], examples: list[str], config: Mapping[str, Any]
    ) -> None:
        self._tensors = tensors
        self._shapes = Shapes(tensors, examples)
        self._scheme = Scheme(config)
        dtypes = {tensors[name][1] for name in examples}
        narrow = any(d in CONTAINERS or d.startswith(("F8", "F6", "F4", "NVFP")) for d in dtypes)
        self._quantised = narrow or self._scheme.method == "bitsandbytes"

    def is_scale(self, name: str) -> bool:
        """Or a zero point, or any other bookkeeping. A bare `scale` may be learned."""
        dtype = self._tensors[name][1]
        if not self._quantised:
            return ".weight." in name and bool(_SCALE.search(name))
        if dtype == "F8_E8M0" or _SCALE.search(name) or _CACHE_SCALE.search(name):
            return True
        if name.endswith("scales") and name[:-6] + "blocks" in self._tensors:
            return True
        module, _, leaf = name.rpartition(".")
        if leaf in ("scales", "biases", "zeros", "scale"):
            weight = self._tensors.get(f"{module}.qweight") or self._tensors.get(f"{module}.weight")
            return bool(weight and weight[1].startswith((*CONTAINERS, "F8", "NVFP")))
        return name.endswith("_scales") and dtype == "U8"

    def unpack(self, names: list[str]) -> dict[Unpacked, list[str]] | None:
        """Tensors of one stored shape, by the shape that each stands for; None if not packed."""
        stored, dtype, _ = self._tensors[names[0]]
        if not stored or not (dtype in CONTAINERS or f"{names[0]}.absmax" in self._tensors):
            return None
        by_width: dict[Width, list[str]] = {}
        for name in names:
            by_width.setdefault(self._width(name, stored, dtype), []).append(name)
        found: dict[Unpacked, list[str]] = {}
        for (bits, inferred), alike in by_width.items():
            shape = bits and self._shape(alike[0], stored, BITS.get(dtype, 8), bits)
            unpacked: Unpacked = (
                (shape, "bits" if inferred else "") if shape else (stored, "packing")
            )
            found.setdefault(unpacked, []).extend(alike)
        return found

    def _width(self, name: str, shape: Shape, dtype: str) -> Width:
        module, _, leaf = name.rpartition(".")
        scheme, container = self._scheme, BITS.get(dtype, 8)
        if leaf == "qweight":
            stated = scheme.bits(module)
            if stated and not scheme.varies:
                return stated, False
            return self._shapes.by_zero_points(module, container) or stated, not stated
        is_mlx = leaf == "weight" and dtype == "U32" and f"{module}.scales" in self._tensors
        if is_mlx or leaf == "weight_packed":
            if stated := scheme.bits(module):
                return stated, False
            scales = "scales" if is_mlx else "weight_scale"
            return 4 if container == 8 else self._shapes.by_inputs(module, leaf, scales), True
        if (leaf.endswith("blocks") and dtype == "U8") or f"{name}.absmax" in self._tensors:
            return 4, False
        if container == 8 and leaf not in _UNKNOWN_PACKING:
            return self._in_bytes(name, module, shape, dtype)
        return (None if leaf in _UNKNOWN_PACKING else container), False

    def _in_bytes(self, name: str, module: str, shape: Shape, dtype: str) -> Width:
        """A byte holds one weight, or two of four bits."""
        scheme = self._scheme
        if dtype == "I8" and scheme.fp4_experts and ".experts." in name:
            return 4, False
        stated = scheme.four_bit_bytes and name.endswith(".weight")
        if dtype == "U8" and (stated or f"{name}_scale_2" in self._tensors):
            return 4, False
        if dtype == "U8" and scheme.method in ("bitnet", "hqq", "quanto", "torchao"):
            return None, False
        # Microscaling formats have a scale of one byte for each 32 weights.
        scale = self._tensors.get(f"{module}.scale") or self._tensors.get(f"{name}_scale")
        if scale and scale[1] in ("F8_E8M0", "U8") and prod(shape) == 16 * prod(scale[0]):
            return 4, True
        return 8, False

    def _shape(self, name: str, stored: Shape, container: int, bits: int) -> Shape | None:
        if name.endswith("blocks") and len(stored) > 2:
            stored = (*stored[:-2], stored[-2] * stored[-1])
        # GPTQ packs down the rows, and bitsandbytes into one column. The others pack across.
        scales = self._shapes.last(name.removesuffix("qweight") + "scales")
        down = name.endswith("qweight") and scales == stored[-1]
        axis = 0 if down or stored[1:] == (1,) else len(stored) - 1
        if stored[axis] * container % bits:
            values = prod(stored) * container
            return None if values % bits else (values // bits,)
        return (*stored[:axis], stored[axis] * container // bits, *stored[axis + 1 :])

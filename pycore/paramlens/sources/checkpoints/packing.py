"""Quantised weights: how many parameters a stored value holds, and which tensors are scales.

Whatever is in doubt counts for too little, so that "at least" is true.
"""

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
Kind = Literal["weight", "scale", "buffer", "unexplained"]
INTEGERS = ("U8", "I8", "I16", "U16", "I32", "U32", "I64", "U64")
_NARROW = (*INTEGERS, "F8", "F6", "F4", "NVFP", "TQ")
_SCALE = re.compile(
    r"(?:^|[._])(?:qzeros|g_idx|absmax|quant_map|quant_state\.\w+|SCB|scale_inv|zero_point|_amax"
    r"|weight_(?:scale(?:_2)?|shape|format)|(?:input|activation|global|pre_quant)_scale"
    r"|act\.scales|(?:attn|[kv]_proj)\.(?:[qkv]|kv|prob|output)_scale)$"
)
_BOOKKEEPING = re.compile(
    r"scale|zero|shift|biases|weight_bias|codebook|centroid|^(?:s[uv]h?|mcg|mul1)$"
)
"""Only beside a quantised matrix: elsewhere, a `scale` may be learned."""
_INDICES = re.compile(r"(?:(?<!bit)mask|ids|idx|index|perm|offsets)$")
_WEIGHTS = re.compile(r"q?weight|weight_packed|\w*blocks|trellis")
_LAYER = re.compile(
    r"(.*?\.)((?:weight|\w*centroids|\w*codebooks?|\w+_quantizer)\..*)"
    r"|(.*\.(?:\w+_proj|w\d+|mlp\d)_?)(\w*)|(.*\.|)(.*)",
    re.DOTALL,
)
"""A linear layer, and a tensor's name within it. Stacked experts have several in one module."""
_TILE = 16
"""EXL3 stores each square of 16 by 16 weights as one row of its trellis."""


class Packing:
    def __init__(
        self, tensors: dict[str, Entry], examples: list[str], config: Mapping[str, Any]
    ) -> None:
        """`examples` has a name for each kind of tensor that is not a known buffer."""
        self._tensors = tensors
        self._scheme = Scheme(config)
        narrow = [name for name in examples if tensors[name][1].startswith(_NARROW)]
        self._quantised = bool(narrow or self._scheme.method)
        scaled = {_within(n)[0] for n in examples if narrow and "scale" in n.rpartition(".")[2]}
        matrices = [name for name in narrow if self._may_hold_weights(name, scaled)]
        matrices.sort(key=lambda name: prod(tensors[name][0]))
        self._holders = dict(map(_within, matrices))
        """For each quantised layer, the tensor that holds its weights: the largest."""
        self._shapes = Shapes(tensors, examples, matrices)

    def _may_hold_weights(self, name: str, scaled: set[str]) -> bool:
        (shape, dtype, _), (layer, leaf) = self._tensors[name], _within(name)
        if _SCALE.search(name) or _BOOKKEEPING.search(leaf) or _INDICES.search(leaf):
            return False
        if dtype not in INTEGERS:
            return len(shape) > 1 and dtype != "F8_E8M0"
        # Integers of 64 bits are PyTorch's indices.
        return "weight" in leaf or layer in scaled or (len(shape) > 1 and BITS[dtype] < 64)

    def kind(self, name: str) -> Kind:
        """What is unexplained may or may not stand for weights, and is not counted."""
        shape, dtype, _ = self._tensors[name]
        if not self._quantised:
            if ".weight." in name and _SCALE.search(name):
                return "scale"
            return "buffer" if dtype == "BOOL" else "weight"
        if dtype == "F8_E8M0" or _SCALE.search(name):
            return "scale"
        layer, leaf = _within(name)
        holder = self._holders.get(layer)
        if holder is not None and _BOOKKEEPING.search(leaf):
            return "scale"
        if dtype not in (*INTEGERS, "BOOL"):
            is_plain = holder in (None, leaf) or leaf in ("", "weight") or leaf.endswith("bias")
            return "weight" if is_plain else "unexplained"
        if holder is None:
            are_indices = dtype == "BOOL" or not shape or (len(shape) == 1 and BITS[dtype] == 64)
            return "buffer" if are_indices else "unexplained"
        # Some schemes keep the original matrix beside the quantised one.
        beside = self._tensors.get(f"{name.rpartition('.')[0]}.weight")
        is_copy = beside and beside[1] not in INTEGERS and len(beside[0]) > 1
        holds = dtype != "BOOL" and (leaf == holder or _WEIGHTS.fullmatch(leaf))
        return "weight" if holds and not is_copy else "unexplained"

    def unpack(self, names: list[str]) -> dict[Unpacked, list[str]] | None:
        """Tensors of one stored shape, by the shape that each stands for; None if not packed."""
        stored, dtype, _ = self._tensors[names[0]]
        if not stored or not (dtype in INTEGERS or f"{names[0]}.absmax" in self._tensors):
            return None
        if names[0].endswith(".trellis") and len(stored) == 3 and not stored[2] % _TILE:
            return {((stored[1] * _TILE, stored[0] * _TILE), ""): names}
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
        if leaf == "qweight" and container > 8:
            stated = scheme.bits(module)
            if stated and not scheme.varies:
                return stated, False
            return self._shapes.by_zero_points(module, container) or stated, not stated
        is_mlx = leaf == "weight" and dtype == "U32" and f"{module}.scales" in self._tensors
        if is_mlx or leaf == "weight_packed":
            if stated := scheme.bits(module):
                return stated, False
            by_scales = self._shapes.by_microscales(name) if container == 8 else None
            return by_scales or self._shapes.by_inputs(module, leaf, container), True
        if (leaf.endswith("blocks") and dtype == "U8") or f"{name}.absmax" in self._tensors:
            return 4, False
        return self._in_bytes(name, module, dtype) if container == 8 else (None, False)

    def _in_bytes(self, name: str, module: str, dtype: str) -> Width:
        """A byte may hold one weight or several, and its type does not say which."""
        scheme, is_weight = self._scheme, name.endswith(".weight")
        if dtype == "I8" and scheme.fp4_experts and ".experts." in name:
            return 4, False
        stated = scheme.four_bit_bytes and is_weight
        if dtype == "U8" and (stated or f"{name}_scale_2" in self._tensors):
            return 4, False
        if bits := self._shapes.by_microscales(name):
            return bits, True
        if is_weight and (scheme.whole_bytes or f"{module}.SCB" in self._tensors):
            return 8, False
        return 8 if self._shapes.has_whole_bytes(name) else None, True

    def _shape(self, name: str, stored: Shape, container: int, bits: int) -> Shape | None:
        if name.endswith("blocks") and len(stored) > 2:
            stored = (*stored[:-2], stored[-2] * stored[-1])
        if name.endswith(".weight_packed"):
            # compressed-tensors pads its rows, and older versions leave a value's odd bits idle.
            inputs = self._shapes.inputs(name.rpartition(".")[0], "weight_packed")
            if stored[-1] in (
                -(-inputs * bits // container),
                -(-inputs // (container // bits or 1)),
            ):
                return (*stored[:-1], inputs)
            if container > 8 and container % bits:
                return None
        # GPTQ packs down the rows, and bitsandbytes into one column. The others pack across.
        scales = self._shapes.last(name.removesuffix("qweight") + "scales")
        down = name.endswith("qweight") and scales == stored[-1]
        axis = 0 if down or stored[1:] == (1,) else len(stored) - 1
        if stored[axis] * container % bits:
            values = prod(stored) * container
            return None if values % bits else (values // bits,)
        return (*stored[:axis], stored[axis] * container // bits, *stored[axis + 1 :])


def _within(name: str) -> tuple[str, str]:
    """A tensor's linear layer, without its numbers, and its name within it."""
    match = _LAYER.fullmatch(name)
    layer, leaf = (part for part in match.groups() if part is not None) if match else ("", name)
    return re.sub(r"\.\d+(?=\.)", "", f".{layer}").rstrip("_"), leaf

"""Quantised weights: how many parameters a stored value holds, and which tensors are scales.

Doubtful tensors are undercounted, so that the total is a true lower bound.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from math import prod
from typing import Any, Literal

from ...model.notes import QUANTISATION_KEYS
from .protocol import Entry
from .safetensors import BITS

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
_SCALE_LEAF = re.compile(
    r"scale|zero|shift|biases|weight_bias|codebook|centroid|^(?:s[uv]h?|mcg|mul1)$"
)
"""Applies only beside a quantised matrix: elsewhere, a `scale` may be learned."""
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
MOST_PATTERNS = 64
LONGEST_MODULE = 120
WIDTHS = range(1, 9)
_READS_HIDDEN_STATE = re.compile(r"(?:([qkv]|qkv|up|gate|gate_up)_proj|embed_tokens|lm_head)$")
_PROJECTION = re.compile(r"(.*\.(?:[qkvo]|qkv|up|gate|gate_up|down)_proj)\.(.+)")
_IN_A_TOWER = re.compile(r"vis(ion|ual)|audio")


class Packing:
    def __init__(
        self, tensors: dict[str, Entry], examples: list[str], config: Mapping[str, Any]
    ) -> None:
        """`examples` has a name for each kind of tensor that is not a known buffer."""
        self._tensors = tensors
        self._scheme = Scheme(config)
        narrow = [name for name in examples if tensors[name][1].startswith(_NARROW)]
        self._quantised = bool(narrow or self._scheme.method)
        scaled = {
            _layer_and_leaf(n)[0] for n in examples if narrow and "scale" in n.rpartition(".")[2]
        }
        matrices = [name for name in narrow if self._may_hold_weights(name, scaled)]
        matrices.sort(key=lambda name: prod(tensors[name][0]))
        self._weight_leaves = dict(map(_layer_and_leaf, matrices))
        """For each quantised layer, the tensor that holds its weights: the largest."""
        self._shapes = WidthInference(tensors, examples, matrices)

    def _may_hold_weights(self, name: str, scaled: set[str]) -> bool:
        (shape, dtype, _), (layer, leaf) = self._tensors[name], _layer_and_leaf(name)
        if _SCALE.search(name) or _SCALE_LEAF.search(leaf) or _INDICES.search(leaf):
            return False
        if dtype not in INTEGERS:
            return len(shape) > 1 and dtype != "F8_E8M0"
        # Integers of 64 bits are PyTorch's indices.
        return "weight" in leaf or layer in scaled or (len(shape) > 1 and BITS[dtype] < 64)

    def kind(self, name: str) -> Kind:
        """An "unexplained" tensor may or may not hold weights, and is not counted."""
        shape, dtype, _ = self._tensors[name]
        if not self._quantised:
            if ".weight." in name and _SCALE.search(name):
                return "scale"
            return "buffer" if dtype == "BOOL" else "weight"
        if dtype == "F8_E8M0" or _SCALE.search(name):
            return "scale"
        layer, leaf = _layer_and_leaf(name)
        holder = self._weight_leaves.get(layer)
        if holder is not None and _SCALE_LEAF.search(leaf):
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


def _layer_and_leaf(name: str) -> tuple[str, str]:
    """A tensor's linear layer, without its numbers, and its name within it."""
    match = _LAYER.fullmatch(name)
    layer, leaf = (part for part in match.groups() if part is not None) if match else ("", name)
    return re.sub(r"\.\d+(?=\.)", "", f".{layer}").rstrip("_"), leaf


class Scheme:
    """What a config says about its checkpoint's quantisation."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        stated: dict[str, Any] = {}
        for key in QUANTISATION_KEYS:
            stated |= _mapping(config.get(key))
        self._stated = stated
        self.method = str(stated.get("quant_method", "")).lower()
        self.varies = bool(stated.get("dynamic") or stated.get("extra_config"))
        """Whether some modules have a width of their own, which their shapes then tell."""
        self.four_bit_bytes = bool(stated.get("load_in_4bit") or stated.get("_load_in_4bit"))
        self.whole_bytes = self.method in ("compressed-tensors", "eetq", "bitsandbytes")
        """Whether an 8-bit `weight` tensor has one weight per byte, unless loaded in 4 bits."""
        self.fp4_experts = "fp4" in (config.get("expert_dtype"), stated.get("expert_dtype"))
        self._default_bits = _valid_bits(stated.get("bits") or stated.get("w_bit"))
        self._named: dict[str, int] = {}
        self._patterns: list[tuple[re.Pattern[str] | None, int]] = []
        groups = [_mapping(group) for group in _mapping(stated.get("config_groups")).values()]
        widths = [_valid_bits(_mapping(group.get("weights")).get("num_bits")) for group in groups]
        if len(distinct := set(widths) - {None}) == 1:
            self._default_bits = distinct.pop()
        else:
            for group, bits in zip(groups, widths, strict=True):
                if bits and isinstance(targets := group.get("targets"), list):
                    self._add_targets([str(target) for target in targets], bits)

    def bits(self, module: str) -> int | None:
        """Bits per weight of a packed module; None if the config does not say."""
        if own := self._stated.get(module):
            return _valid_bits(_mapping(own).get("bits")) or self._default_bits
        if module in self._named:
            return self._named[module]
        for pattern, bits in self._patterns:
            if pattern is None:
                return None
            if pattern.match(module[:LONGEST_MODULE]):
                return bits
        return self._default_bits

    def _add_targets(self, targets: list[str], bits: int) -> None:
        """A compressed-tensors target is a pattern, a module's name or a class."""
        for target in targets:
            if target.startswith("re:"):
                if len(self._patterns) <= MOST_PATTERNS:
                    is_last = len(self._patterns) == MOST_PATTERNS
                    self._patterns.append((None if is_last else _safe_pattern(target[3:]), bits))
            elif target == "Linear":
                self._default_bits = bits
            else:
                self._named[target] = bits


def _safe_pattern(pattern: str) -> re.Pattern[str] | None:
    """Compile an untrusted pattern; None if it could backtrack for very long."""
    repeats, choices = len(re.findall(r"[*+?]", pattern)), pattern.count("(")
    if (
        len(pattern) > 300
        or repeats > 3
        or choices > 3
        or re.search(r"\)[*+]|\{|\(\?[^:]", pattern)
    ):
        return None
    try:
        return re.compile(pattern)
    except re.error:
        return None


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _valid_bits(value: object) -> int | None:
    return int(str(value)) if str(value) in ("1", "2", "3", "4", "5", "6", "7", "8", "16") else None


class WidthInference:
    """Bit widths that no config states, inferred from the shapes of neighbouring tensors."""

    def __init__(
        self, tensors: dict[str, Entry], examples: list[str], quantised: list[str]
    ) -> None:
        self._tensors = tensors
        self._examples = [name for name in examples if not _IN_A_TOWER.search(name)]
        self._quantised = [name for name in quantised if not _IN_A_TOWER.search(name)]

    def last(self, name: str, axis: int = -1) -> int:
        """One of a tensor's last sizes, or 0."""
        entry = self._tensors.get(name)
        return entry[0][axis] if entry and len(entry[0]) >= -axis else 0

    def by_zero_points(self, module: str, container: int) -> int | None:
        """GPTQ and AWQ pack zero points like the weights, and have one for each scale."""
        return _ratio(container * self.last(f"{module}.qzeros"), self.last(f"{module}.scales"))

    def by_microscales(self, name: str) -> int | None:
        """For weights stored as bytes. MX has one scale for 32 weights, NVFP4 for 16."""
        module = name.rpartition(".")[0]
        for other in (f"{module}.scale", f"{module}.weight_scale", f"{name}_scale"):
            shape, dtype, _ = self._tensors.get(other, ((), "", 0))
            bits = 8 * prod(self._tensors[name][0])
            if dtype in ("F8_E8M0", "U8"):
                return width if (width := _ratio(bits, 32 * prod(shape))) in (4, 6) else None
            if dtype == "F8_E4M3" and _ratio(bits, 16 * prod(shape)) == 4:
                return 4
        return None

    def by_inputs(self, module: str, leaf: str, container: int) -> int | None:
        """A row holds one weight for each of the matrix's inputs."""
        return _ratio(container * self.last(f"{module}.{leaf}"), self.inputs(module, leaf))

    def inputs(self, module: str, leaf: str) -> int:
        """The matrix's input size; 0 if it is unknown."""
        groups = self.last(f"{module}.scales") or self.last(f"{module}.weight_scale")
        inputs = self._inputs(module, leaf)
        if not inputs and groups > 1:
            return groups * self._group
        if not inputs and module.endswith("o_proj"):
            return self.last(f"{module[:-6]}q_proj.{leaf}", -2)
        return inputs

    def has_whole_bytes(self, name: str) -> bool:
        """Whether matrices that are stored like this one have their full size both ways."""
        return any(
            name.endswith(f".{leaf}") for leaf in self._whole.get(self._tensors[name][1], ())
        )

    @cached_property
    def _whole(self) -> dict[str, list[str]]:
        checks: dict[tuple[str, str], set[tuple[int, bool]]] = {}
        for name in self._quantised:
            if match := _PROJECTION.fullmatch(name):
                module, leaf = match.groups()
                found = checks.setdefault((self._tensors[name][1], leaf), set())
                if inputs := self._inputs(module, leaf):
                    found.add((-1, self.last(name) == inputs))
                if module.endswith((".o_proj", ".down_proj")):
                    found.add((-2, self.last(name, -2) == self._width))
        whole: dict[str, list[str]] = {}
        for (dtype, leaf), found in checks.items():
            if found == {(-1, True), (-2, True)}:
                whole.setdefault(dtype, []).append(leaf)
        return whole

    def _inputs(self, module: str, leaf: str) -> int:
        if module.endswith("down_proj"):
            return self.last(f"{module[:-9]}up_proj.{leaf}", -2)
        known = _READS_HIDDEN_STATE.search(module) and not _IN_A_TOWER.search(module)
        return self._width if known else 0

    @cached_property
    def _width(self) -> int:
        """The model's hidden size, read from its norms."""
        norms = (name for name in self._examples if name.endswith("layernorm.weight"))
        sizes = Counter(self.last(name) for name in norms if "attn." not in name)
        return sizes.most_common(1)[0][0] if sizes else 0

    @cached_property
    def _group(self) -> int:
        """How many weights share a scale, if that is the same wherever we can tell."""
        groups = {
            self.last(name)
            for name in self._examples
            for module, _, leaf in [name.rpartition(".")]
            if leaf in ("scales", "weight_scale") and _READS_HIDDEN_STATE.search(module)
        }
        return self._width // max(groups.pop(), 1) if len(groups) == 1 else 0


def _ratio(bits: int, weights: int) -> int | None:
    return bits // weights if weights and not bits % weights and bits // weights in WIDTHS else None

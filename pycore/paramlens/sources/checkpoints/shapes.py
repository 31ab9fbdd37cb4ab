"""Bit widths that no config states, inferred from the shapes of neighbouring tensors."""

import re
from collections import Counter
from functools import cached_property
from math import prod

from .protocol import Entry

WIDTHS = range(1, 9)
_AS_WIDE_AS_THE_MODEL = re.compile(r"(?:([qkv]|qkv|up|gate|gate_up)_proj|embed_tokens|lm_head)$")
_PROJECTION = re.compile(r"(.*\.(?:[qkvo]|qkv|up|gate|gate_up|down)_proj)\.(.+)")
_IN_A_TOWER = re.compile(r"vis(ion|ual)|audio")


class Shapes:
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
        """GPTQ and AWQ pack them as they do the weights, and have one for each scale."""
        return _ratio(container * self.last(f"{module}.qzeros"), self.last(f"{module}.scales"))

    def by_microscales(self, name: str) -> int | None:
        """Of weights in bytes. MX formats have a byte of scale for 32 weights, NVFP4 for 16."""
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
        """0 if nothing tells."""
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
        known = _AS_WIDE_AS_THE_MODEL.search(module) and not _IN_A_TOWER.search(module)
        return self._width if known else 0

    @cached_property
    def _width(self) -> int:
        """The model's, which its norms give away."""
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
            if leaf in ("scales", "weight_scale") and _AS_WIDE_AS_THE_MODEL.search(module)
        }
        return self._width // max(groups.pop(), 1) if len(groups) == 1 else 0


def _ratio(bits: int, weights: int) -> int | None:
    return bits // weights if weights and not bits % weights and bits // weights in WIDTHS else None

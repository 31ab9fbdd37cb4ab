"""Bit widths that no config states, inferred from the shapes of neighbouring tensors."""

import re
from collections import Counter
from functools import cached_property

from .protocol import Entry

WIDTHS = (1, 2, 3, 4, 5, 6, 8)
_AS_WIDE_AS_THE_MODEL = re.compile(r"(?:([qkv]|qkv|up|gate|gate_up)_proj|embed_tokens|lm_head)$")
_IN_A_TOWER = re.compile(r"vis(ion|ual)|audio")


class Shapes:
    def __init__(self, tensors: dict[str, Entry], examples: list[str]) -> None:
        self._tensors = tensors
        self._examples = [name for name in examples if not _IN_A_TOWER.search(name)]

    def last(self, name: str, axis: int = -1) -> int:
        """One of a tensor's last sizes, or 0."""
        entry = self._tensors.get(name)
        return entry[0][axis] if entry and len(entry[0]) >= -axis else 0

    def by_zero_points(self, module: str, container: int) -> int | None:
        """GPTQ and AWQ pack them as they do the weights, and have one for each scale."""
        return _ratio(container * self.last(f"{module}.qzeros"), self.last(f"{module}.scales"))

    def by_inputs(self, module: str, leaf: str, scales: str) -> int | None:
        """A row of 32-bit values holds one weight for each of the matrix's inputs."""
        groups, inputs = self.last(f"{module}.{scales}"), self._inputs(module, leaf)
        if not inputs and groups > 1:
            inputs = groups * self._group
        elif not inputs and module.endswith("o_proj"):
            inputs = self.last(f"{module[:-6]}q_proj.{leaf}", -2)
        return _ratio(32 * self.last(f"{module}.{leaf}"), inputs)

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

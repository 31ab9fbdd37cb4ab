"""What a config says about its checkpoint's quantisation."""

import re
from collections.abc import Mapping
from typing import Any

from ...model.notes import QUANTISATION_KEYS

MOST_PATTERNS = 64
LONGEST_MODULE = 120


class Scheme:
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
        """Whether a `weight` of bytes has one for each weight, unless they are of four bits."""
        self.fp4_experts = "fp4" in (config.get("expert_dtype"), stated.get("expert_dtype"))
        self._usual = _width(stated.get("bits") or stated.get("w_bit"))
        self._named: dict[str, int] = {}
        self._patterns: list[tuple[re.Pattern[str] | None, int]] = []
        groups = [_mapping(group) for group in _mapping(stated.get("config_groups")).values()]
        widths = [_width(_mapping(group.get("weights")).get("num_bits")) for group in groups]
        if len(distinct := set(widths) - {None}) == 1:
            self._usual = distinct.pop()
        else:
            for group, bits in zip(groups, widths, strict=True):
                if bits and isinstance(targets := group.get("targets"), list):
                    self._aim([str(target) for target in targets], bits)

    def bits(self, module: str) -> int | None:
        """For each weight of a packed module; None if the config does not say."""
        if own := self._stated.get(module):
            return _width(_mapping(own).get("bits")) or self._usual
        if module in self._named:
            return self._named[module]
        for pattern, bits in self._patterns:
            if pattern is None:
                return None
            if pattern.match(module[:LONGEST_MODULE]):
                return bits
        return self._usual

    def _aim(self, targets: list[str], bits: int) -> None:
        """A compressed-tensors target is a pattern, a module's name or a class."""
        for target in targets:
            if target.startswith("re:"):
                if len(self._patterns) <= MOST_PATTERNS:
                    is_last = len(self._patterns) == MOST_PATTERNS
                    self._patterns.append((None if is_last else _tame(target[3:]), bits))
            elif target == "Linear":
                self._usual = bits
            else:
                self._named[target] = bits


def _tame(pattern: str) -> re.Pattern[str] | None:
    """A stranger's regular expression, unless it could take very long to match."""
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


def _width(value: object) -> int | None:
    return int(str(value)) if str(value) in ("1", "2", "3", "4", "5", "6", "7", "8", "16") else None

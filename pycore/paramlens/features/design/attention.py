"""The heads that suit a width: how many, how large, and how they share keys and values."""

from collections.abc import Mapping
from math import isqrt, lcm, log, log2
from typing import Any

from ...model import fields as f
from .brief import Brief

USUAL_SIZE, LARGE_SIZE = 64, 128
MOST_REGROUPING = 2
"""Failing the family's own grouping, groups may be this many times larger or smaller."""


class Heads:
    """A head's `span` is width ÷ heads: its size, unless the family gives it one of its own."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        own, fixed = brief.own, brief.fixed
        span = max(own[f.width] // own[f.heads], 1)
        self.sized_by_width = "head_dim" in brief.like.blueprint.settings and brief.base.follows(
            "head_dim"
        )
        whole = self.sized_by_width and span % 16 == 0
        self.own_span = span if whole else max(2 ** round(log2(span)), 32)
        self.rotated = _rotated_share(brief.like.blueprint.data)
        shared = "kv_heads" in brief.free
        self.group = own[f.heads] // own[f.kv_heads] if shared and own[f.kv_heads] > 1 else 1
        self.multi_query = shared and own[f.kv_heads] == 1 < own[f.heads]
        self.doubled = own[f.kv_heads_factor]
        self.multiple = lcm(fixed.get("kv_heads", 1) * self.doubled, own[f.heads_multiple])

    def span(self, width: int) -> int:
        """The family's own near its own width; far from it, that of models of this width."""
        if "head_dim" in self.brief.fixed:
            return max(self.brief.fixed["head_dim"], 8)
        own, span = self.brief.own[f.width], self.own_span
        if width < min(16 * span, own * 3 // 4):
            span = LARGE_SIZE if span > LARGE_SIZE and width >= 1024 else min(span, USUAL_SIZE)
        elif width >= 2 * own and "head_dim" in self.brief.like.blueprint.settings:
            span = max(span, LARGE_SIZE if width >= 4096 else USUAL_SIZE)
        while span > 16 and (
            width < span * max(2, self.multiple) or (width < 128 and width % span)
        ):
            span = 2 ** ((span - 1).bit_length() - 1)
        if self.sized_by_width and int(span * self.rotated) % 2:  # Phi-2 turns 40%, in pairs.
            return self.own_span if width >= 4 * self.own_span else 32
        return span

    def unit(self, width: int, same_groups: bool) -> int:
        """What widths near `width` must be a multiple of."""
        if "heads" in self.brief.fixed:
            return self.brief.fixed["heads"] * (8 if self.sized_by_width else 1)
        return self.span(width) * lcm(self.multiple, self.group if same_groups else 1)

    def at(self, width: int) -> dict[str, int]:
        heads = self.brief.fixed.get("heads") or self._count(width)
        sizes = {"heads": heads, "kv_heads": self._key_value_heads(heads)}
        if "head_dim" in self.brief.free:
            own = self.brief.own[f.head_dim]
            scaled = max(own * (width // heads) // self.own_span, 16)
            rounded = own if scaled == own else 2 ** round(log2(scaled))
            sizes["head_dim"] = min(rounded, max(own, LARGE_SIZE))
        return sizes

    def suit(self, width: int, same_groups: bool) -> bool:
        """Whether the heads at this width are of a size, and in groups, that people train."""
        heads = self.at(width)["heads"]
        if "heads" in self.brief.fixed:
            low, high = (32, 256) if same_groups else (8, width)
            return low <= width // heads <= high
        group = heads // self._key_value_heads(heads)
        if self.group == 1 or group == self.group:
            return True
        least = min(max(self.group / MOST_REGROUPING, 2), heads)
        return not same_groups and least <= group <= self.group * MOST_REGROUPING

    def _count(self, width: int) -> int:
        span = self.span(width)
        if width % (span * self.multiple) == 0:
            return width // span

        def oddness(heads: int) -> tuple[bool, float]:
            size = width // heads  # Rotary positions turn pairs; kernels want eights.
            return size % 2 == 1, abs(log(size / span)) + (size % 8 > 0) + (size % 32 > 0) / 2

        counts = [heads for heads in _divisors(width) if heads % self.multiple == 0]
        return min(counts, key=oddness, default=self.multiple)

    def _key_value_heads(self, heads: int) -> int:
        if self.multi_query:
            return 1
        others = self.brief.own[f.heads_of_other_layers]
        counts = [n for n in _divisors(heads) if heads % (n * self.doubled) == 0 == others % n]
        return min(counts, key=lambda n: abs(log(heads / n / self.group)), default=1)


def _rotated_share(config: Mapping[str, Any]) -> float:
    for section in (config.get("rope_parameters"), config):
        share = section.get("partial_rotary_factor") if isinstance(section, Mapping) else None
        if isinstance(share, float) and 0 < share < 1:
            return share
    return 0


def _divisors(number: int) -> list[int]:
    small = [n for n in range(1, isqrt(number) + 1) if number % n == 0]
    return small + [number // n for n in small]

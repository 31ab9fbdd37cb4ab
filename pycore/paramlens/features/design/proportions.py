"""A family's proportions and attention heads, scaled to another width and depth."""

from collections.abc import Mapping
from functools import cache
from math import gcd, lcm, log, log2
from typing import Any

from ...model import fields as f
from ...model.model import Model
from ...model.settings import MILLION, Value
from ...model.valid_values import divisors
from .brief import Brief

USUAL_SIZE, LARGE_SIZE = 64, 128
MOST_REGROUPING = 2
"""Failing the family's own grouping, groups may be this many times larger or smaller."""
TINY = 256
"""Below this width, sizes move in steps of 16 rather than 64."""
FEWEST_EXPERTS = 16
EXPERT_GROUPS = 8
"""Routers that choose by group have this many, of two experts or more."""
WIDEST_FFN = 10 * MILLION
LONGEST_CYCLE = 16
LAYER_ROLES = ("attention", "state_space", "ffn", "experts")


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
        self.rotary_factor = _partial_rotary_factor(brief.like.blueprint.data)
        shared = "kv_heads" in brief.free
        self.group = own[f.heads] // own[f.kv_heads] if shared and own[f.kv_heads] > 1 else 1
        self.multi_query = shared and own[f.kv_heads] == 1 < own[f.heads]
        self.kv_factor = own[f.kv_heads_factor]
        self.kv_multiple = own[f.kv_heads_multiple]
        fewest = fixed.get("kv_heads", self.kv_multiple)
        self.multiple = lcm(fewest * self.kv_factor, own[f.heads_multiple])

    def span(self, width: int) -> int:
        """The family's span near its own width; elsewhere, what is usual at that width."""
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
        if self.sized_by_width and int(span * self.rotary_factor) % 2:  # RoPE needs pairs.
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

        def penalty(heads: int) -> tuple[bool, float]:
            size = width // heads  # RoPE needs an even size; kernels prefer multiples of 8.
            return size % 2 == 1, abs(log(size / span)) + (size % 8 > 0) + (size % 32 > 0) / 2

        counts = [heads for heads in divisors(width) if heads % self.multiple == 0]
        return min(counts, key=penalty, default=self.multiple)

    def _key_value_heads(self, heads: int) -> int:
        if self.multi_query:
            return 1
        others = self.brief.own[f.heads_of_other_layers]
        counts = [n for n in divisors(heads) if heads % (n * self.kv_factor) == 0 == others % n]
        counts = [n for n in counts if n % self.kv_multiple == 0]
        return min(counts, key=lambda n: abs(log(heads / n / self.group)), default=1)


def _partial_rotary_factor(config: Mapping[str, Any]) -> float:
    for section in (config.get("rope_parameters"), config):
        share = section.get("partial_rotary_factor") if isinstance(section, Mapping) else None
        if isinstance(share, float) and 0 < share < 1:
            return share
    return 0


class Proportions:
    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.heads = Heads(brief) if "heads" in brief.base.settings else None
        routed = "expert_ffn" in brief.free and brief.base.values[f.experts]
        self.inner = "expert_ffn" if routed else "ffn" if "ffn" in brief.free else None
        """The FFN width setting that is varied to use the budget left over by whole layers."""
        self.at = cache(self._at)
        self.layers = brief.fixed.get("layers")
        """The depth, if it is fixed."""
        totals = [brief.base.replace({"layers": n}).inventory.total for n in (1, LONGEST_CYCLE)]
        if self.layers is None and totals[0] == totals[1]:  # ALBERT's layers share their weights.
            self.layers = brief.own[f.layers]
        self.fewest_layers = self._fewest_layers() if self.layers is None else self.layers

    def settings(self, width: int, layers: int, inner: int) -> dict[str, Value]:
        brief, own = self.brief, self.brief.own
        sizes = {"width": width, "layers": layers, **self.at(width)}
        if self.inner:
            sizes[self.inner] = inner
        if "decoder_layers" in brief.free:
            sizes["decoder_layers"] = max(layers * own[f.decoder_layers] // (own[f.layers] or 1), 1)
        if "dense_layers" in brief.free:
            sizes["dense_layers"] = min(own[f.dense_layers], max(layers // 8, 1))
        return brief.kept | sizes | brief.pins

    def model(self, width: int, layers: int, inner: int) -> Model:
        return self.brief.original.replace(self.settings(width, layers, inner))

    def width_unit(self, width: int, same_groups: bool) -> int:
        """What widths near `width` must be a multiple of, for heads of every kind to be whole."""
        brief, values = self.brief, self.brief.base.values
        unit = self.heads.unit(width, same_groups) if self.heads else 1
        if "expand" in brief.base.settings and "ssm_head_dim" in brief.base.settings:
            group = values[f.ssm_head_dim] * values[f.mixer_groups]
            unit = lcm(unit, values[f.ssm_head_dim], group // gcd(group, values[f.expand]))
        return unit

    def _at(self, width: int) -> dict[str, int]:
        """The free sizes that the width alone decides."""
        own, free = self.brief.own, self.brief.free
        sizes = self.heads.at(width) if self.heads else {}
        for key in free & {"ffn", "expert_ffn", "shared_ffn", "q_rank"}:
            limit = MILLION if key == "q_rank" else WIDEST_FFN
            sizes[key] = min(self._scaled(key, width), limit)
        for key in free & {"kv_rank", "embedding_width"}:  # Larger models keep these as they are.
            least = max(width // 256 * 64, min(64, width // 2), 1)
            sizes[key] = min(max(self._scaled(key, width), least), own[f.BY_NAME[key]])
        if "experts" in self.brief.base.settings:
            sizes |= self._experts(width)
        if "ssm_heads" in free:
            sizes |= self._mixer(width)
        return {
            key: sizes[key] for key in self.brief.base.blueprint.settings if key in free & {*sizes}
        }

    def _scaled(self, key: str, width: int) -> int:
        own = self.brief.own
        size = own[f.BY_NAME[key]] * width / own[f.width]
        if not size or (self.brief.original.follows(key) and size % 1 == 0):
            return int(size)
        step = step_for(size, width)
        return int(max(round(size / step), 1) * step)

    def _experts(self, width: int) -> dict[str, int]:
        """Halving the width halves the experts, or each would be too narrow to be useful."""
        own, fixed = self.brief.own, self.brief.fixed
        chosen = fixed.get("experts_per_token", 0)
        experts, shrunk = own[f.experts], own[f.width] // 2
        while width <= shrunk and experts % (2 * EXPERT_GROUPS) == 0:
            if experts // 2 < max(FEWEST_EXPERTS, 4 * chosen):
                break
            experts, shrunk = experts // 2, shrunk // 2
        while 0 < experts < chosen:
            experts *= 2
        experts = fixed.get("experts", experts)
        most = max(experts // 8, min(experts // 2, 2), 1) if experts < own[f.experts] else experts
        return {"experts": experts, "experts_per_token": min(own[f.experts_per_token], most)}

    def _mixer(self, width: int) -> dict[str, int]:
        """Keep the ratio of mixer width to model width. At the fewest heads, shrink each."""
        brief, own = self.brief, self.brief.own
        if not brief.base.has(f.ssm_head_dim):
            return {"ssm_heads": own[f.ssm_heads]}  # Their size follows the width.
        fewest = lcm(own[f.mixer_groups], own[f.mixer_key_heads])
        wanted = own[f.ssm_heads] * own[f.ssm_head_dim] * width / own[f.width]
        size = brief.base.values[f.ssm_head_dim]
        state = own[f.state] if brief.base.has(f.state) else 0
        while "ssm_head_dim" in brief.free and size >= 32 and fewest * size > 1.5 * wanted:
            size, state = size // 2, max(state // 2, min(state, 16))
        heads = max(round(wanted / size / fewest), 1) * fewest
        return {"ssm_heads": heads, "ssm_head_dim": size, "state": state}

    def _fewest_layers(self) -> int:
        """Enough for one of each kind: a hybrid must attend, and a mixture must have experts."""
        brief = self.brief

        def kinds(model: Model) -> set[str]:
            return {role for role in LAYER_ROLES if model.inventory.roles[role]}  # type: ignore[index]

        width = brief.own[f.width]
        inner = self.at(width).get(self.inner or "", 0)
        first = brief.fixed.get("dense_layers", 0) + 1
        depths = range(first, first + LONGEST_CYCLE)
        every = kinds(self.model(width, depths[-1], inner))
        return next(n for n in depths if kinds(self.model(width, n, inner)) >= every)


def step_for(size: float, width: int) -> int:
    """What an inner width of about `size` is a multiple of."""
    return 16 if width < TINY and size < 512 else 64 if size < 4096 else 128

"""A family's proportions, carried to another width and depth."""

from functools import cache
from math import gcd, lcm

from ...model import fields as f
from ...model.model import Model
from ...model.settings import MILLION, Value
from .attention import Heads
from .brief import Brief

TINY = 256
"""Below this width, sizes move in steps of 16 rather than 64."""
FEWEST_EXPERTS = 16
EXPERT_GROUPS = 8
"""Routers that choose by group have this many, of two experts or more."""
WIDEST_FFN = 10 * MILLION
LONGEST_CYCLE = 16
LAYER_ROLES = ("attention", "state_space", "ffn", "experts")


class Proportions:
    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.heads = Heads(brief) if "heads" in brief.base.settings else None
        routed = "expert_ffn" in brief.free and brief.base.values[f.experts]
        self.inner = "expert_ffn" if routed else "ffn" if "ffn" in brief.free else None
        """The feed-forward width that takes up what whole layers leave of the budget."""
        self.at = cache(self._at)
        self.layers = brief.fixed.get("layers")
        """The depth, if it is not ours to choose."""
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
        """Half the width has half the experts, or each would be too thin to be of use."""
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
        """As wide for its model as the family's. Heads shrink once there can be no fewer."""
        brief, own = self.brief, self.brief.own
        fewest = lcm(own[f.mixer_groups], own[f.mixer_key_heads])
        wanted = own[f.ssm_heads] * own[f.ssm_head_dim] * width / own[f.width]
        size, state = brief.base.values[f.ssm_head_dim], own[f.state]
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

"""The shapes that a design may take. Each grid is tried only if those before it fall short."""

from math import ceil, lcm, sqrt
from typing import NamedTuple

from ...model.settings import MILLION
from .proportions import TINY, WIDEST_FFN, Proportions, step_for

NARROWEST = 32
DEEPEST = 10 * MILLION


class Grid(NamedTuple):
    same_groups: bool
    """Whether as many heads share a key-value head as in the family."""
    widths_per_doubling: int
    tiny_step: int
    depths: tuple[float, float]
    """In multiples of √width. Published models lie between ¼ and 1½."""
    stretch: float
    """How many times wider or narrower than the family's the FFN may be."""

    def widths(self, family: Proportions) -> list[int]:
        if "width" in family.brief.fixed:
            return [family.brief.fixed["width"]]
        found, target = set(), NARROWEST
        while target <= MILLION // 4:
            step = self.tiny_step if target < TINY else 64
            unit = family.width_unit(target, self.same_groups)
            # Pinned heads leave few multiples of 64, so the last grid does without.
            if self is not GRIDS[-1] or "heads" not in family.brief.fixed:
                unit = lcm(unit, step)
            found.add(max(round(target / unit), 1) * unit)
            target += max(step, 2 ** (target.bit_length() - 1) // self.widths_per_doubling)
        return sorted(width for width in found if NARROWEST <= width <= MILLION)

    def allows(self, family: Proportions, width: int) -> bool:
        if "width" in family.brief.fixed or not family.heads:
            return True
        return family.heads.suit(width, self.same_groups)

    def layers(self, family: Proportions, width: int) -> range:
        if family.layers is not None:
            return range(family.layers, family.layers + 1)
        low, high = (ceil(times * sqrt(width)) for times in self.depths)
        if "width" in family.brief.fixed:
            low, high = 0, DEEPEST
        low = max(low, family.fewest_layers)
        return range(low, max(low, high) + 1)

    def inner_widths(self, family: Proportions, width: int) -> list[int]:
        """FFN widths to try, always including the family's own; [0] if it is fixed."""
        if not family.inner:
            return [0]
        own = family.at(width)[family.inner]
        step = step_for(own, width)
        # Past a few hundred steps, finer ones bring the budget no nearer.
        step <<= (own // step // 256).bit_length()
        low, high = ceil(own / self.stretch / step) * step, min(own * self.stretch, WIDEST_FFN)
        return sorted({own, *range(low, int(high) + 1, step)})

    def least(self, family: Proportions, width: int) -> tuple[int, int, int]:
        return width, self.layers(family, width)[0], self.inner_widths(family, width)[0]

    def greatest(self, family: Proportions, width: int) -> tuple[int, int, int]:
        return width, self.layers(family, width)[-1], self.inner_widths(family, width)[-1]


GRIDS = (
    Grid(
        same_groups=True, widths_per_doubling=8, tiny_step=64, depths=(1 / 4, 3 / 2), stretch=1.25
    ),
    Grid(same_groups=False, widths_per_doubling=8, tiny_step=32, depths=(1 / 8, 2), stretch=1.5),
    Grid(same_groups=False, widths_per_doubling=32, tiny_step=16, depths=(0, 3), stretch=2),
)

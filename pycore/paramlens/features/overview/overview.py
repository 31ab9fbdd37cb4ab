"""The whole gallery, by size or date against the share of a role or part."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ...model.layers import Role
from ...model.model import Model
from ...model.parts import GROUPS
from ...sources.presets import entries, presets
from ..compare.comparison import PART_OF, ROLE_LABELS

AXES = ("size", "date")


class Measure(NamedTuple):
    label: str
    subject: str
    """As it stands in a sentence, in the plural."""
    roles: tuple[Role, ...]

    @property
    def part(self) -> str:
        return PART_OF[self.roles[0]]


def _role(role: Role, subject: str) -> dict[str, Measure]:
    return {role: Measure(ROLE_LABELS[role], subject, (role,))}


MEASURES = {
    "embeddings": Measure("Embeddings", "embeddings", GROUPS["embeddings"][1]),
    **_role("token_embedding", "token embeddings"),
    **_role("position_embedding", "position embeddings"),
    "tables": Measure(
        "Embeddings and head", "embeddings and head", (*GROUPS["embeddings"][1], "head")
    ),
    **_role("attention", "attention layers"),
    **_role("state_space", "state-space layers"),
    "feed_forward": Measure("All feed-forward", "feed-forward layers", GROUPS["ffn"][1]),
    **_role("ffn", "dense feed-forward layers"),
    **_role("experts", "experts"),
    **_role("router", "routers"),
    **_role("head", "separate output heads"),
    **_role("tower", "image or audio towers"),
    "rest": Measure("Norms and other", "norms and other tensors", GROUPS["rest"][1]),
    **_role("norm", "norms"),
    **_role("other", "other tensors"),
}


class Dot(NamedTuple):
    model: Model
    held: int
    total: int
    released: str | None
    """A variant has its preset's date, and someone's own model has none."""

    @property
    def share(self) -> float:
        """For placing and ordering. What is printed comes from `held` and `total`."""
        return self.held / self.total


def dot_of(model: Model, measure: Measure) -> Dot:
    inventory = model.inventory
    released = entries()[model.name].released if model.name else None
    return Dot(model, sum(inventory.roles[r] for r in measure.roles), inventory.total, released)


@cache
def gallery(measure: Measure, by: str) -> tuple[Dot, ...]:
    return ordered((dot_of(model, measure) for model in presets().values()), by)


def ordered(dots: Iterable[Dot], by: str) -> tuple[Dot, ...]:
    """Smallest or oldest first. What has no date is newest."""
    by_size = sorted(dots, key=lambda dot: dot.total)
    return tuple(sorted(by_size, key=lambda d: d.released or "9999") if by == "date" else by_size)


def median(dots: Sequence[Dot]) -> tuple[int, int]:
    """The middle share, as an exact fraction."""
    rising = sorted(dots, key=lambda dot: dot.share)
    low, high = rising[(len(dots) - 1) // 2], rising[len(dots) // 2]
    return low.held * high.total + high.held * low.total, 2 * low.total * high.total


def bands(dots: Sequence[Dot], by: str) -> dict[int, list[Dot]]:
    """Ordered dots by their year, or by the power of ten that their size has reached."""
    found: dict[int, list[Dot]] = {}
    for dot in dots:
        band = int(str(dot.released)[:4]) if by == "date" else 10 ** (len(str(dot.total)) - 1)
        found.setdefault(band, []).append(dot)
    return found


class End(NamedTuple):
    """The models before, or from, a round size or a year."""

    edge: int
    dots: Sequence[Dot]


def ends(dots: Sequence[Dot], by: str) -> tuple[End, End]:
    """About the first and the last third of ordered dots, cut between bands."""
    starts = {dots.index(band[0]): edge for edge, band in bands(dots, by).items()}
    first, last = (min(starts, key=lambda at: abs(3 * at - n * len(dots))) for n in (1, 2))
    return End(starts[first], dots[:first]), End(starts[last], dots[last:])

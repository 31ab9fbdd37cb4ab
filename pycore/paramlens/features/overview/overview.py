"""The whole gallery, by size or date against the share of a role or part."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ...model.layers import Role
from ...model.model import Model
from ...model.parts import GROUPS, PART_OF
from ...numerals import in_words, percent
from ...render.words import Finding, Mention
from ...sources.presets import entries, presets
from ..compare.comparison import ROLE_LABELS

AXES = ("size", "date")


class Measure(NamedTuple):
    label: str
    subject: str
    """The plural noun for use in a sentence."""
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
    """Smallest or oldest first. Undated models sort last."""
    by_size = sorted(dots, key=lambda dot: dot.total)
    return tuple(sorted(by_size, key=lambda d: d.released or "9999") if by == "date" else by_size)


def median(dots: Sequence[Dot]) -> tuple[int, int]:
    """The middle share, as an exact fraction."""
    rising = sorted(dots, key=lambda dot: dot.share)
    low, high = rising[(len(dots) - 1) // 2], rising[len(dots) // 2]
    return low.held * high.total + high.held * low.total, 2 * low.total * high.total


def bins(dots: Sequence[Dot], by: str) -> dict[int, list[Dot]]:
    """Ordered dots by their year, or by the power of ten that their size has reached."""
    found: dict[int, list[Dot]] = {}
    for dot in dots:
        bin_ = int(str(dot.released)[:4]) if by == "date" else 10 ** (len(str(dot.total)) - 1)
        found.setdefault(bin_, []).append(dot)
    return found


class Third(NamedTuple):
    """The models below, or from, `edge`: a power of ten or a year."""

    edge: int
    dots: Sequence[Dot]


def outer_thirds(dots: Sequence[Dot], by: str) -> tuple[Third, Third]:
    """About the first and the last third of ordered dots, cut between bins."""
    starts = {dots.index(bin_[0]): edge for edge, bin_ in bins(dots, by).items()}
    first, last = (min(starts, key=lambda at: abs(3 * at - n * len(dots))) for n in (1, 2))
    return Third(starts[first], dots[:first]), Third(starts[last], dots[last:])


def finding(measure: Measure, by: str) -> Finding:
    """Compares the first and the last third of the gallery."""
    dots = gallery(measure, by)
    first, last = outer_thirds(dots, by)
    if by == "date":
        early, late = f"released before {first.edge}", f"from {last.edge} on"
    else:
        early, late = f"under {in_words(first.edge)} parameters", f"over {in_words(last.edge)}"
    subject = Mention(measure.subject.capitalize(), measure.part)
    nonzero = [dot for dot in dots if dot.held]
    # Where many models have none, a median says little; how many have any says more.
    if nonzero and any(3 * _nonzero(third) < 2 * len(third.dots) for third in (first, last)):
        counts = (
            f" are in {_nonzero(first) or 'none'} of the {len(first.dots)} models {early}, "
            f"and in {_nonzero(last) or 'none'} of the {len(last.dots)} {late}."
        )
        detail = f"Where there are any, they hold a median {percent(*median(nonzero))}."
        return Finding([subject, counts], detail)
    medians = (
        f" hold a median {percent(*median(first.dots))} in the {len(first.dots)} models {early}, "
        f"and {percent(*median(last.dots))} in the {len(last.dots)} {late}."
    )
    return Finding([subject, medians])


def _nonzero(third: Third) -> int:
    return sum(dot.held > 0 for dot in third.dots)

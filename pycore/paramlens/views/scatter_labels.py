"""A few direct labels for the overview, clear of each other and of the dots at every width."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .scatter import Mark, Scatter

LANDMARKS = ("gpt2", "gpt3-175b", "deepseek-v3", "llama-3-8b", "mixtral-8x7b", "gemma-3-270m",
             "bert-base", "gpt-oss-20b", "llama-3.1-405b", "qwen3-0.6b", "t5-11b")  # fmt: skip
LINE = 16
DOT = 5
GAP = 8
ROOM_PER_LABEL = 60


class Plot(NamedTuple):
    """In pixels. A plot in the page stretches, so it has a narrowest and a widest."""

    widths: tuple[int, int]
    height: int
    font: int = 12


class Box(NamedTuple):
    """A rectangle that hangs from the fraction `x` of the width. The rest is in pixels, y up."""

    x: float
    left: float
    bottom: float
    width: float
    height: float


class Label(NamedTuple):
    mark: Mark
    text: str
    side: int
    """-1 to the left of its dot, 1 to the right, 0 centred."""
    rise: int
    """Of the label's middle above the dot's."""
    chosen: bool

    @property
    def shift(self) -> int:
        """From the dot's middle to the label's nearer end."""
        return self.side * (GAP + 3 * self.chosen if self.rise == 0 else -DOT)


def labels(scatter: Scatter, plot: Plot, found: Mark | None = None) -> list[Label]:
    """The current model and the one looked for always have one; then outliers and landmarks."""
    dots = [
        Box(m.x, -DOT, m.y * plot.height - DOT, 2 * DOT, 2 * DOT)
        for m in (*scatter.marks, scatter.current)
    ]
    placed: dict[Label, Box] = {}
    for mark, text, chosen in _wanted(scatter, found):
        if len(placed) > plot.widths[0] // ROOM_PER_LABEL:
            break
        if any(label.mark.dot == mark.dot for label in placed):
            continue
        free = [
            (sum(_meet(box, dot, plot) for dot in dots), label, box)
            for label, box in _places(mark, text, chosen, plot)
            if not any(_meet(box, other, plot) for other in placed.values())
        ]
        covered, label, box = min(free, key=lambda place: place[0], default=(1, None, None))
        if label and box and (chosen or not covered):
            placed[label] = box
    return list(placed)


def _wanted(scatter: Scatter, found: Mark | None) -> Iterator[tuple[Mark, str, bool]]:
    current, marks = scatter.current, scatter.marks
    is_preset = current.dot.model.name and not current.dot.model.changes
    yield current, f"{current.title if is_preset else 'This model'} {current.share}", True
    if found:
        yield found, f"{found.title} {found.share}", True
    highest = sorted(marks, key=lambda mark: -mark.y)
    by_name = {mark.dot.model.name: mark for mark in marks}
    landmarks = [by_name[name] for name in LANDMARKS]
    for mark in (*highest[:3], marks[-1], marks[0], *landmarks, *highest[3:12]):
        yield mark, mark.dot.model.title, False


def _places(mark: Mark, text: str, chosen: bool, plot: Plot) -> Iterator[tuple[Label, Box]]:
    """Beside the dot if it can be. Only a chosen label may stand further off, on a leader."""
    # No font is at hand, so this errs on the wide side of the usual ones.
    width = plot.font * sum(0.75 if c.isupper() or c in "%mw" else 0.58 for c in text) + 6 * chosen
    line = LINE * plot.font // 12
    near = line // 2 + GAP + 2 * chosen
    rises: Sequence[int] = (near, -near, *((2 * near, -2 * near, 3 * near) if chosen else ()))
    for side, rise in ((1, 0), (-1, 0), *((side, rise) for rise in rises for side in (0, 1, -1))):
        label = Label(mark, text, side, rise, chosen)
        left = label.shift + width * (side - 1) / 2
        box = Box(mark.x, left, mark.y * plot.height + rise - line / 2, width, line)
        start = mark.x * plot.widths[0] + left
        if 0 <= start <= plot.widths[0] - width and 0 <= box.bottom <= plot.height - line / 2:
            yield label, box


def _meet(a: Box, b: Box, plot: Plot) -> bool:
    """Gaps change linearly with the width, so one that is open at both ends is open between."""
    if a.bottom >= b.bottom + b.height or b.bottom >= a.bottom + a.height:
        return False
    starts = [(b.x - a.x) * width + b.left - a.left for width in plot.widths]
    return min(starts) < a.width and max(starts) > -b.width

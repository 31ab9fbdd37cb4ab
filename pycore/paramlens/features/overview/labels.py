"""A few direct labels for the overview, clear of each other and of the dots at every width."""

from collections.abc import Iterator
from typing import NamedTuple

from ...render.svg import text_width
from .scatter import Mark, Scatter

LANDMARKS = ("gpt2", "gpt3-175b", "deepseek-v3", "llama-3-8b", "mixtral-8x7b", "gemma-3-270m",
             "bert-base", "gpt-oss-20b", "llama-3.1-405b", "qwen3-0.6b", "t5-11b")  # fmt: skip
LINE = 16
DOT = 5
RING = 9
RISES = (28, -28, 46, -46)
FAR_RISES = (64, -64, 82, -82)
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
        return self.side * (-DOT if self.rise else self._gap + 2)

    @property
    def leader(self) -> tuple[int, int]:
        """How far above the dot the line to a raised or lowered label starts and ends."""
        near, far = self._gap, abs(self.rise) - LINE // 2
        return (near, far) if self.rise > 0 else (-far, -near)

    @property
    def _gap(self) -> int:
        return RING + 1 if self.chosen else DOT + 1


def labels(scatter: Scatter, plot: Plot, found: Mark | None = None) -> list[Label]:
    """The current model and the one looked for may cover dots if they must. No other label does."""
    dots = [
        Box(mark.x, -DOT, mark.y * plot.height - DOT, 2 * DOT, 2 * DOT) for mark in scatter.marks
    ]
    taken = [
        Box(mark.x, -RING, mark.y * plot.height - RING, 2 * RING, 2 * RING)
        for mark in (scatter.current, found)
        if mark
    ]
    placed: dict[str | None, Label] = {}
    for mark, text, chosen in _wanted(scatter, found):
        if mark.preset in placed or len(placed) > plot.widths[0] // ROOM_PER_LABEL:
            continue
        free = []
        for label, boxes in _places(mark, text, chosen, plot):
            if not any(_meet(boxes[0], other, plot) for other in taken):
                covered = sum(_meet(box, other, plot) for box in boxes for other in (*dots, *taken))
                free.append((covered, label, boxes))
                if not covered:
                    break
        if free and (chosen or not free[-1][0]):
            _, placed[mark.preset], boxes = min(free, key=lambda place: place[0])
            taken.append(boxes[0])
            dots += boxes[1:]  # Like a dot, a leader is covered only as a last resort.
    return list(placed.values())


def _wanted(scatter: Scatter, found: Mark | None) -> Iterator[tuple[Mark, str, bool]]:
    current, marks = scatter.current, scatter.marks
    for mark in filter(None, (current, found)):
        title = mark.title if mark.preset else mark.dot.model.inventory.heading("This model")
        yield mark, f"{title} {mark.share}", True
        yield mark, title, True  # If that is too long for a phone.
    highest = sorted(marks, key=lambda mark: -mark.y)
    landmarks = (mark for name in LANDMARKS for mark in marks if mark.preset == name)
    for mark in (*highest[:3], *landmarks, marks[-1], marks[0], *highest[3:12]):
        yield mark, mark.dot.model.title, False


def _places(mark: Mark, text: str, chosen: bool, plot: Plot) -> Iterator[tuple[Label, list[Box]]]:
    """Beside the dot or, on a leader, above or below it. With boxes for the text and leader."""
    width, y = text_width(text, plot.font, bold=chosen), mark.y * plot.height
    rises = (*RISES, *FAR_RISES) if chosen else RISES
    for side, rise in ((1, 0), (-1, 0), *((side, rise) for rise in rises for side in (0, 1, -1))):
        label = Label(mark, text, side, rise, chosen)
        left = label.shift + width * (side - 1) / 2
        boxes = [Box(mark.x, left, y + rise - LINE / 2, width, LINE)]
        if rise:
            low, high = label.leader
            boxes.append(Box(mark.x, -1, y + low, 2, high - low))
        start = mark.x * plot.widths[0] + left
        if 0 <= start <= plot.widths[0] - width and 0 <= y + rise <= plot.height:
            yield label, boxes


def _meet(a: Box, b: Box, plot: Plot) -> bool:
    """Gaps change linearly with the width, so one that is open at both ends is open between."""
    if a.bottom >= b.bottom + b.height or b.bottom >= a.bottom + a.height:
        return False
    starts = [(b.x - a.x) * width + b.left - a.left for width in plot.widths]
    return min(starts) < a.width and max(starts) > -b.width

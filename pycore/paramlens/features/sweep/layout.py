"""Where a sweep's marks go, from 0 to 1 rightwards and upwards. The page and the image share it."""

from math import ceil, floor, log, log10
from typing import NamedTuple

from ...model.inventory import Inventory
from ...model.model import Model
from ...model.parts import GROUPS, TABLES, parts, total_of
from ...model.settings import VOCAB, Number, noun
from ...numerals import exact, percent, short
from . import words as sweep_words
from .crossings import Crossing, crossings
from .sweep import curve_of

LINE = 0.09
"""The height of a label or a badge, as a fraction of the shortest plot."""
BADGE_WIDTH = 0.07
LABEL_WIDTH = 0.36
TICK_GAP = 0.16
DECADES_SHOWN = 4

TOKENIZERS = {
    "Gemma 3": 262_144,
    "Qwen3": 151_936,
    "Llama 3": 128_256,
    "GPT-2": 50_257,
    "Llama 2": 32_000,
    "Bytes": 256,
}
"""Rows in each model's token table, from its config.json. Largest first, so leaders never cross."""
TOKENIZER_ROWS = 5
"""Their labels are staggered over this many rows. Bytes, far to the left, reuses the first."""


class Series(NamedTuple):
    key: str
    """A part; with counts also "total" and "active"."""
    label: str
    line: list[tuple[float, float]]
    """A count, or the top of a stacked share."""


class Label(NamedTuple):
    key: str
    text: str
    x: float
    """0 for the left edge, 1 for the right."""
    y: float


class Layout:
    def __init__(self, model: Model, setting: Number, *, counts: bool) -> None:
        self.model, self.setting, self.counts = model, setting, counts
        # The vocabulary axis has a fixed range, so that the tokenizers' marks do not move.
        span = map(str, VOCAB.usual) if setting is VOCAB else ()
        self.curve = curve_of(model, setting, *span)
        found = crossings(self.curve)
        self.finding = sweep_words.finding(self.curve, found)
        self.events = sweep_words.events(found)
        self.low, self.high = self.curve.stops[0], self.curve.stops[-1]
        self._points = self.curve.points(*(event.crossing.value for event in self.events))
        self.levels: list[tuple[float, str]] = []
        """Gridlines, and their labels."""
        names = {p.key: p.label for _, at in self._points for p in parts(at) if p.total}
        self._names = {key: names[key] for key in dict.fromkeys((*TABLES, *GROUPS)) if key in names}
        self.series, self.labels = self._lines() if counts else self._bands()
        """The series are in the order to paint them. Lines' labels stand right of the plot."""

    @property
    def scales(self) -> str:
        across = noun(self.setting)
        marks = " Each mark gives what embeddings and head hold." * (self.setting is VOCAB)
        if self.counts:
            return f"Parameters by {across}, both on log scales.{marks}"
        level = " Brackets mark two bands where they are equally thick." * bool(self.calipers())
        return f"Shares by {across}, on a log scale. The dashed line is half.{level}{marks}"

    def x(self, value: int) -> float:
        """A log scale, with zero one step to the left of one."""
        low, high, at = (n or 1 / 2 for n in (self.low, self.high, value))
        return min(max(log(at / low, high / low), 0), 1) if high > low else 0

    def ticks(self, *, narrow: bool = False) -> list[tuple[float, str]]:
        gap = TICK_GAP * (1.7 if narrow else 1)
        base = 10 if self.high >= 100_000 else 2
        values = [self.low]
        for value in (base**power for power in range(self.high.bit_length())):
            if self.x(values[-1]) + gap * 0.9 <= self.x(value) <= 1 - gap:
                values.append(value)
        return [(self.x(n), short(n) if base == 10 else exact(n)) for n in (*values, self.high)]

    def badges(self) -> list[tuple[float, float]]:
        """A place for each event: where it happens, unless a badge or a label is there."""
        placed: list[tuple[float, float]] = []
        taken = [(label.x, label.y, LABEL_WIDTH) for label in self.labels if not self.counts]
        for crossing, _ in self.events:
            x, wanted = self.x(crossing.value), self._height(crossing)
            near = [y for at, y, width in taken if abs(at - x) < width]
            tries = (wanted + step * LINE / 4 for step in sorted(range(-40, 41), key=abs))
            free = (y for y in tries if all(abs(y - other) >= LINE * 0.9 for other in near))
            placed.append((x, next((y for y in free if LINE / 2 <= y <= 1 - LINE / 2), wanted)))
            taken.append((*placed[-1], BADGE_WIDTH))
        return placed

    def calipers(self) -> list[tuple[float, float, float]]:
        """Stacked bands never cross. So where one overtakes another, both are measured: x, y, y."""
        found = []
        for crossing, _ in () if self.counts else self.events:
            at = crossing.inventory
            for key in () if crossing.is_half else (crossing.ahead, crossing.behind):
                top = self._top(at, key)
                found.append((self.x(crossing.value), top - total_of(at, key) / at.total, top))
        return found

    def _height(self, crossing: Crossing) -> float:
        at = crossing.inventory
        if self.counts:
            return self._y(at.total if crossing.is_half else total_of(at, crossing.ahead))
        return 1 / 2 if crossing.is_half else self._middle(at, crossing.ahead)

    def _top(self, at: Inventory, key: str) -> float:
        """The tables are stacked first, so that they meet the half line."""
        order = list(self._names)
        return total_of(at, *order[: order.index(key) + 1]) / at.total

    def _middle(self, at: Inventory, key: str) -> float:
        return self._top(at, key) - total_of(at, key) / at.total / 2

    def _bands(self) -> tuple[list[Series], list[Label]]:
        series, labels = [], []
        for key, name in self._names.items():
            line = [(self.x(value), self._top(at, key)) for value, at in self._points]
            series.append(Series(key, name, line))
            ends = {edge: self._near(edge) for edge in (0, 1)}
            shares = {edge: total_of(at, key) / at.total for edge, at in ends.items()}
            edge = max(shares, key=shares.__getitem__)
            if shares[edge] > LINE:
                labels.append(Label(key, name, edge, self._middle(ends[edge], key)))
        return series[::-1], labels  # Each area reaches the axis, so the highest goes first.

    def _near(self, edge: int) -> Inventory:
        """The model under the middle of a label that stands against this edge."""
        wanted = abs(edge - LABEL_WIDTH / 4)
        return min(self._points, key=lambda point: abs(self.x(point[0]) - wanted))[1]

    def _lines(self) -> tuple[list[Series], list[Label]]:
        held = {key: [total_of(at, key) for _, at in self._points] for key in self._names}
        totals = [at.total for _, at in self._points]
        # A scale that reached down to the norms would flatten the other lines.
        if all(total_of(at, "rest") * sweep_words.SLIVER < at.total for _, at in self._points):
            held.pop("rest", None)
        least = min(n for counts in held.values() for n in counts if n)
        self._bottom = floor(log10(max(least, min(totals) / 10**DECADES_SHOWN)))
        self._span = (log10(max(totals)) - self._bottom + 0.01) / (1 - LINE)
        decades = range(self._bottom, ceil(log10(max(totals) + 1)), ceil(self._span / 7))
        self.levels = [(self._y(10**n), short(10**n)) for n in decades]
        if any(at.idle for _, at in self._points):
            held["active"] = [at.active for _, at in self._points]
        names = self._names | {"active": "Active", "total": "Total"}
        xs = [self.x(value) for value, _ in self._points]
        series = [
            Series(key, names[key], [(x, self._y(n)) for x, n in zip(xs, ns, strict=True) if n])
            for key, ns in (held | {"total": totals}).items()
        ]
        series.reverse()
        series.sort(key=lambda s: s.key == "head")  # Dotted, over the embeddings that it follows.
        labels, ceiling = [], 1 + LINE / 2
        ranked = sorted(series, key=lambda s: -s.line[-1][1])
        for below, (key, name, line) in zip(range(len(series))[::-1], ranked, strict=True):
            ceiling = max(min(line[-1][1], ceiling - LINE), (below + 1 / 2) * LINE)
            labels.append(Label(key, name, 1, ceiling))
        return series, labels

    def _y(self, count: int) -> float:
        return (log10(count) - self._bottom) / self._span


class Mark(NamedTuple):
    """A named place on the axis: this model, or a well-known tokenizer."""

    name: str
    value: int
    x: float
    size: str
    share: str
    """Along the vocabulary, what embeddings and head hold there."""


def tokenizer_marks(layout: Layout) -> list[Mark]:
    return [
        Mark(name, vocab, layout.x(vocab), exact(vocab), _tables(layout, at))
        for name, vocab in TOKENIZERS.items()
        if layout.setting is VOCAB and (at := layout.curve.at(vocab))
    ]


def own_mark(layout: Layout) -> Mark:
    value = layout.model.value(layout.setting.key)
    if layout.setting is VOCAB:
        is_on_scale = layout.low <= value <= layout.high
        size = exact(value) if is_on_scale else f"{short(value)}, off the scale"
        share = _tables(layout, layout.model.inventory)
    else:
        size, share = f"has {sweep_words.amount(layout.setting, value)}", ""
    return Mark("This model", value, layout.x(value), size, share)


def _tables(layout: Layout, at: Inventory) -> str:
    held = total_of(at, *TABLES)
    return short(held) if layout.counts else percent(held, at.total)

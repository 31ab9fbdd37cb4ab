"""A band's marks as SVG. With a theme it stands alone; without, the page's CSS colours it.

Each row is drawn in a box of one size and placed by a transform, which every browser can animate.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from ...render.factors import Namer, copies
from ...render.markup import Attribute, Markup, el, join
from ...render.svg import Theme, text, text_width
from .scene import Band, Cell, Grid, Mark, Row, Sheet

ACROSS, DOWN = 400, 50
"""The box's size. It is near a row's usual size, since browsers blur what they animate larger."""
IDLE, PALE = 0.3, 0.6
THINNEST_HEAD = 2
_HIT_AREA = el("path.picture-hit", d=f"M0 0h{ACROSS}v{DOWN}H0")
"""Makes the gaps in a layer clickable too."""
Attributes = Mapping[str, Attribute]
LeadsTo = Callable[[str], Attributes]
"""From a focus path, the attributes that make an element open it."""
PATTERNS = 29
"""Layers cycle through this many sets of active experts, so that the markup compresses well."""
_ATTENTION_BLOCKS = ("attention", "cross")
_ABBREVIATED = ("Query", "Key", "Value", "Output")


class Label(NamedTuple):
    mark: Mark
    text: str
    kind: str
    """`name`, or `shape` for the line below it."""
    x: float
    y: float


class Painter:
    def __init__(
        self, sheet: Sheet, theme: Theme | None = None, leads_to: LeadsTo | None = None
    ) -> None:
        self.sheet, self.theme, self.leads_to = sheet, theme, leads_to
        self._namer = Namer()

    def band(self, band: Band, chosen: str = "") -> Markup:
        """`chosen` is the key of a tensor to highlight."""
        reused: dict[str, Markup] = {}
        active: dict[tuple[str, int], list[Markup | None]] = {}
        cells, labels = [], []
        for cell in band.cells:
            if not (drawn := reused.get(cell.kind)):
                marks = self._marks(cell, chosen)
                # A hash of the content, so that pictures in one document can share an id.
                name = f"m{crc32(marks.encode()):x}"
                drawn, reused[cell.kind] = el("g", marks, id=name), el("use", href=f"#{name}")
                labels += [self._ring(cell, chosen), *self._labels(cell, chosen)]
            if (routed := (cell.kind, cell.number % PATTERNS)) not in active:
                active[routed] = [self._active(cell, m, chosen) for m in cell.row.marks if m.grid]
            width = cell.row.width * cell.stretch
            place = self._at(cell.x, cell.y, width / ACROSS, cell.row.height / DOWN)
            link = {} if cell.focus.endswith("/") else self._link(cell.focus)
            cells.append(el("g", drawn, *active[routed], data_key=cell.key, **place, **link))
        captions = (
            self._text(c.x, c.y, c.text, "caption", f"c{n}") for n, c in enumerate(band.captions)
        )
        return join(cells, labels, captions, None if self.theme else _depth_edges(band))

    def _marks(self, cell: Cell, chosen: str) -> Markup:
        row, own_links = cell.row, cell.focus.endswith("/")
        drawn = [] if self.theme or own_links else [_HIT_AREA]
        for mark in row.marks:
            shape = mark.shape
            key: dict[str, Attribute] = {"data_key": shape.key}
            if own_links:
                key |= self._link(
                    cell.focus + ("experts" if shape.key == "experts" else shape.piece.key)
                )
            left, width = mark.x / row.width, mark.width / row.width
            opacity = _opacity(mark, chosen)
            if shape.tone == "outline":
                drawn.append(self._outline(cell))
            elif mark.grid:
                paint = self._paint(mark, "stroke", opacity * (IDLE if _has_idle(mark) else 1))
                cells = self._grid(row, mark, _all_experts(mark.grid, shape.experts))
                drawn.append(el("path", **key, **paint, **cells))
            else:
                lit = width * shape.chosen / shape.experts if shape.experts else width
                for x, size, share in ((left, lit, 1), (left + lit, width - lit, IDLE)):
                    if size > width * 1e-12:
                        paint = self._paint(mark, "fill", opacity * share)
                        place = self._within(x, 0, size, 1)
                        drawn.append(el("rect", **key, **paint, width=1, height=1, **place))
        return join(drawn, self._heads(row), None if self.theme else self._edges(row))

    def _heads(self, row: Row) -> Markup | None:
        """Lines between the heads, where there is room for them."""
        path = "".join(
            f"M{(mark.x + mark.width * n / heads) / row.width * ACROSS:.2f} 0v{DOWN}"
            for mark in row.marks
            if (heads := mark.shape.heads) and mark.width / heads >= THINNEST_HEAD
            for n in range(1, heads)
        )
        if not path:
            return None
        paint = {"stroke": self.theme.paper} if self.theme else {"class_": "picture-cut"}
        return el("path", d=path, **paint, stroke_width=f"{ACROSS / row.width:.3g}", opacity=0.35)

    def _edges(self, row: Row) -> Iterator[Markup]:
        """Unseen until their factor is lit. The width runs down a matrix, other sizes along it."""
        paths: dict[str, str] = {}
        for mark in row.marks:
            if len(mark.shape.piece.tensor.shape) < 2:
                continue
            keys = [factor.key for factor in self._namer.shape(mark.shape.piece.tensor)]
            down = next((n for n, key in enumerate(keys) if key.endswith("width")), 0)
            down = keys.index("width") if "width" in keys else down
            start = f"M{mark.x / row.width * ACROSS:.1f} 0"
            for index, key in enumerate(keys):
                line = f"v{DOWN}" if index == down else f"h{mark.width / row.width * ACROSS:.1f}"
                paths[key] = paths.get(key, "") + start + line
        return (el("path.picture-edge", d=d, data_factor=key) for key, d in paths.items() if key)

    def _labels(self, cell: Cell, chosen: str) -> Iterator[Markup]:
        for label in _labels_in(cell, self.sheet.font):
            tone = "ink" if _opacity(label.mark, chosen) < 1 else "on"
            tone = "tied" if label.mark.shape.tone == "outline" else tone
            key = f"{cell.kind} {label.mark.shape.key} {label.kind}"
            yield self._text(label.x, label.y, label.text, f"{tone} {label.kind}", key)

    def _active(self, cell: Cell, mark: Mark, chosen: str) -> Markup | None:
        """The experts that one token uses."""
        grid, shape = mark.grid, mark.shape
        if not (grid and _has_idle(mark) and shape.chosen):
            return None
        path = _active_experts(grid.columns, shape.experts, shape.chosen, cell.number % PATTERNS)
        paint = self._paint(mark, "stroke", _opacity(mark, chosen), " picture-lit")
        return el("path", **paint, **self._grid(cell.row, mark, path))

    def _grid(self, row: Row, mark: Mark, path: str) -> Attributes:
        """Each row of the grid is a dashed line, with one dash for each expert."""
        grid = mark.grid or Grid(1, 1, 1)
        across, down = grid.extent
        place = self._within(
            mark.x / row.width, grid.fill / 2 / down, mark.width / row.width / across, 1 / down
        )
        dashes = f"{grid.fill} {1 - grid.fill:.2f}"
        return {"stroke_width": grid.fill, "stroke_dasharray": dashes, "d": path, **place}

    def _outline(self, cell: Cell) -> Markup:
        if not self.theme:
            return el("rect.picture-tied", data_part="head", width=ACROSS, height=DOWN)
        # Drawn at its final size, since not every SVG reader supports non-scaling strokes.
        width, height, colour = cell.row.width, cell.row.height, self.theme.parts["head"]
        return el(
            "rect", width=f"{width:.2f}", height=f"{height:.2f}", fill=colour, fill_opacity=".06",
            stroke=colour, stroke_width=1.5, stroke_dasharray="6 4",
            **self._within(0, 0, 1 / width, 1 / height),
        )  # fmt: skip

    def _ring(self, cell: Cell, chosen: str) -> Markup | None:
        """Outlines the chosen tensor, which may be too thin to see otherwise."""
        marks = [mark for mark in cell.row.marks if mark.shape.piece.key == chosen]
        if self.theme or not marks:
            return None
        width = max(marks[-1].x + marks[-1].width - marks[0].x, 0.01)
        place = self._at(cell.x + marks[0].x, cell.y, width, max(cell.row.height, 0.01))
        return el("rect.picture-ring", width=1, height=1, **place)

    def _text(self, x: float, y: float, words: str, kind: str, key: str) -> Markup:
        if theme := self.theme:
            colours = {"on": theme.paper, "ink": theme.ink, "tied": theme.parts["head"]}
            colour = colours.get(kind.split()[0], theme.muted)
            anchor = "start" if kind == "caption" else "middle"
            return text(x, y, words, self.sheet.font, colour, anchor, kind.endswith("name"))
        # A frame that stretches the picture sets --upright, so that words keep their shape.
        place = f"transform:translate({x:.0f}px,{y:.1f}px) var(--upright,)"
        return el("text", words, class_=kind, data_key=key, style=place)

    def _paint(self, mark: Mark, how: str, opacity: float, classes: str = "") -> Attributes:
        """`how` is "fill" or "stroke"."""
        part = mark.shape.piece.part
        faded = f"{opacity:.2g}" if opacity < 1 else None
        is_trained = mark.shape.key != "experts" and mark.shape.piece.site.term.startswith("lora.")
        if self.theme:
            return {how: self.theme.ink if is_trained else self.theme.parts[part], "opacity": faded}
        classes += " picture-trained" * is_trained
        return {"class_": f"picture-{how}{classes}", "data_part": part, "opacity": faded}

    def _within(self, x: float, y: float, width: float, height: float) -> Attributes:
        """Like `_at`, in fractions of a row."""
        return self._at(x * ACROSS, y * DOWN, width * ACROSS, height * DOWN)

    def _at(self, x: float, y: float, width: float, height: float) -> Attributes:
        matrix = f"matrix({width:.5g},0,0,{height:.5g},{x:.5g},{y:.5g})"
        return {"transform": matrix} if self.theme else {"style": f"transform:{matrix}"}

    def _link(self, focus: str) -> Attributes:
        return self.leads_to(focus) if self.leads_to else {}


def _depth_edges(band: Band) -> Iterator[Markup]:
    """A line beside each layer, for the factor that counts them."""
    paths: dict[str, str] = {}
    keys = {cell.kind: cell for cell in band.cells if not cell.focus.endswith("/")}
    named = {kind: copies(cell.row.marks[0].shape.piece.tensor).key for kind, cell in keys.items()}
    for cell in band.cells:
        if key := named.get(cell.kind):
            line = f"M{cell.x - 3:.0f} {cell.y:.0f}v{cell.row.height:.1f}"
            paths[key] = paths.get(key, "") + line
    return (el("path.picture-edge", d=d, data_factor=key) for key, d in paths.items())


def _opacity(mark: Mark, chosen: str) -> float:
    if chosen:
        return 1 if mark.shape.piece.key == chosen else 0.3
    return PALE if mark.shape.tone == "pale" else 1


def _has_idle(mark: Mark) -> bool:
    return mark.shape.chosen < mark.shape.experts


def _all_experts(grid: Grid, experts: int) -> str:
    """A path through every cell, in steps of one cell."""
    starts = range(0, experts, grid.columns)
    return "".join(f"M0 {n}h{min(grid.columns, experts - at)}" for n, at in enumerate(starts))


@lru_cache(maxsize=64)
def _active_experts(columns: int, experts: int, chosen: int, pattern: int) -> str:
    """A path through pseudo-random cells, the same on every run. Real routing varies by token."""
    picked: set[int] = set()
    state = crc32(bytes([pattern]))
    while len(picked) < chosen:
        state = (state * 1_103_515_245 + 12_345) % 2**31
        picked.add((state >> 8) % experts)
    return "".join(f"M{n % columns} {n // columns}h1" for n in sorted(picked))


def _labels_in(cell: Cell, font: float) -> list[Label]:
    """The names that fit inside a row's rectangles."""

    def fits(words: str, mark: Mark) -> bool:
        return text_width(words, font, bold=True) <= mark.width * cell.stretch - 0.1 * font

    if cell.row.height < font:
        return []
    marks = [mark for mark in cell.row.marks if not mark.shape.experts]
    attention = [
        m for m in marks if m.shape.name in _ABBREVIATED and m.shape.block in _ATTENTION_BLOCKS
    ]
    initials = sum(fits(mark.shape.name, mark) for mark in attention) < 2 < len(attention)
    labels, named = [], 0.0
    for mark in marks:
        shape = mark.shape
        short = mark in attention and (initials or not fits(shape.name, mark))
        name = shape.name[0] if short else shape.name
        if not fits(name, mark):
            continue
        named += mark.width
        x, y = cell.x + (mark.x + mark.width / 2) * cell.stretch, cell.y + mark.height / 2
        if mark.height >= 2.8 * font and fits(shape.note, mark):
            labels.append(Label(mark, name, "name", x, y - 0.25 * font))
            labels.append(Label(mark, shape.note, "shape", x, y + 0.9 * font))
        else:
            labels.append(Label(mark, name, "name", x, y + 0.3 * font))
    # In a stack, one name among many blanks looks like a mistake.
    return labels if cell.focus.endswith("/") or 2 * named > cell.row.width else []

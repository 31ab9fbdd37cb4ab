"""A band's marks as SVG. With a theme it stands alone; without, the page's CSS colours it.

Each row is drawn in a box of one size and placed by a transform, which every browser can animate.
"""

from collections.abc import Callable
from zlib import crc32

from ...render.markup import escape
from ...render.svg import Theme, text
from .geometry import Grid, Mark, Row
from .grids import all_cells, lit_cells
from .labels import labels_in
from .scene import Band, Cell, Sheet

ACROSS, DOWN = 400, 50
"""That box. It is near a row's usual size, since a browser blurs what it enlarges in motion."""
IDLE, PALE = 0.3, 0.6
_HIT = f'<path class="picture-hit" d="M0 0h{ACROSS}v{DOWN}H0"/>'
"""The gaps in a layer can be clicked too."""


class Painter:
    def __init__(
        self, sheet: Sheet, theme: Theme | None = None, leads_to: Callable[[str], str] | None = None
    ) -> None:
        self.sheet, self.theme, self.leads_to = sheet, theme, leads_to

    def band(self, band: Band, chosen: str = "") -> str:
        """`chosen` is the key of a tensor to single out."""
        ids: dict[str, str] = {}
        cells, labels = [], []
        for cell in band.cells:
            if cell.kind in ids:
                inside = f'<use href="#{ids[cell.kind]}"/>'
            else:
                marks = self._marks(cell, chosen)
                # Named after its content, so that pictures in one document can share an id.
                ids[cell.kind] = f"m{crc32(marks.encode()):x}"
                inside = f'<g id="{ids[cell.kind]}">{marks}</g>'
                labels.append(self._ring(cell, chosen))
                for label in labels_in(cell, self.sheet.font):
                    tone = "ink" if _strength(label.mark, chosen) < 1 else "on"
                    tone = "tied" if label.mark.shape.tone == "outline" else tone
                    key = f"{cell.kind} {label.mark.shape.key} {label.kind}"
                    labels.append(
                        self._text(label.x, label.y, label.text, f"{tone} {label.kind}", key)
                    )
            inside += "".join(self._lit(cell, m, chosen) for m in cell.row.marks if m.grid)
            width = cell.row.width * cell.stretch
            place = self._at(cell.x, cell.y, width / ACROSS, cell.row.height / DOWN)
            link = "" if cell.focus.endswith("/") else self._link(cell.focus)
            cells.append(f'<g data-key="{escape(cell.key)}" {place}{link}>{inside}</g>')
        captions = (
            self._text(c.x, c.y, c.text, "caption", f"c{n}") for n, c in enumerate(band.captions)
        )
        return "".join((*cells, *labels, *captions))

    def _marks(self, cell: Cell, chosen: str) -> str:
        row, own_links = cell.row, cell.focus.endswith("/")
        drawn = [] if self.theme or own_links else [_HIT]
        for mark in row.marks:
            shape = mark.shape
            key = f'data-key="{escape(shape.key)}"'
            if own_links:
                key += self._link(
                    cell.focus + ("experts" if shape.key == "experts" else shape.piece.key)
                )
            left, width = mark.x / row.width, mark.width / row.width
            strength = _strength(mark, chosen)
            if shape.tone == "outline":
                drawn.append(self._outline(cell))
            elif mark.grid:
                paint = self._paint(mark, "stroke", strength * (IDLE if _has_idle(mark) else 1))
                cells = self._grid(row, mark, all_cells(mark.grid, shape.experts))
                drawn.append(f"<path {key} {paint} {cells}/>")
            else:
                lit = width * shape.chosen / shape.experts if shape.experts else width
                for x, size, share in ((left, lit, 1), (left + lit, width - lit, IDLE)):
                    if size > width * 1e-12:
                        paint = self._paint(mark, "fill", strength * share)
                        place = self._within(x, 0, size, 1)
                        drawn.append(f'<rect {key} {paint} width="1" height="1" {place}/>')
        return "".join(drawn)

    def _lit(self, cell: Cell, mark: Mark, chosen: str) -> str:
        grid, shape = mark.grid, mark.shape
        if not (grid and _has_idle(mark) and shape.chosen):
            return ""
        picks = lit_cells(grid, shape.experts, shape.chosen, cell.number)
        paint = self._paint(mark, "stroke", _strength(mark, chosen), " picture-lit")
        return f"<path {paint} {self._grid(cell.row, mark, picks)}/>"

    def _grid(self, row: Row, mark: Mark, path: str) -> str:
        """Each row of cells is a dashed line: a dash is an expert."""
        grid = mark.grid or Grid(1, 1, 1)
        across, down = grid.extent
        place = self._within(
            mark.x / row.width, grid.fill / 2 / down, mark.width / row.width / across, 1 / down
        )
        dashes = f"{grid.fill} {1 - grid.fill:.2f}"
        return f'stroke-width="{grid.fill}" stroke-dasharray="{dashes}" d="{path}" {place}'

    def _outline(self, cell: Cell) -> str:
        if not self.theme:
            return f'<rect class="picture-tied" data-part="head" width="{ACROSS}" height="{DOWN}"/>'
        # Not every program that reads SVG can keep a stroke from being scaled.
        width, height, colour = cell.row.width, cell.row.height, self.theme.parts["head"]
        return (
            f'<rect width="{width:.2f}" height="{height:.2f}" fill="{colour}" fill-opacity=".06" '
            f'stroke="{colour}" stroke-width="1.5" stroke-dasharray="6 4" '
            f"{self._within(0, 0, 1 / width, 1 / height)}/>"
        )

    def _ring(self, cell: Cell, chosen: str) -> str:
        """Around the chosen tensor, which may be too thin to see without it."""
        marks = [mark for mark in cell.row.marks if mark.shape.piece.key == chosen]
        if self.theme or not marks:
            return ""
        width = max(marks[-1].x + marks[-1].width - marks[0].x, 0.01)
        place = self._at(cell.x + marks[0].x, cell.y, width, max(cell.row.height, 0.01))
        return f'<rect class="picture-ring" width="1" height="1" {place}/>'

    def _text(self, x: float, y: float, words: str, kind: str, key: str) -> str:
        if theme := self.theme:
            colours = {"on": theme.paper, "ink": theme.ink, "tied": theme.parts["head"]}
            colour = colours.get(kind.split()[0], theme.muted)
            anchor = "start" if kind == "caption" else "middle"
            return text(x, y, words, self.sheet.font, colour, anchor, kind.endswith("name"))
        return (
            f'<text class="{kind}" data-key="{escape(key)}" '
            f'style="transform:translate({x:.0f}px,{y:.1f}px)">{escape(words)}</text>'
        )

    def _paint(self, mark: Mark, how: str, strength: float, more: str = "") -> str:
        part = mark.shape.piece.part
        opacity = f' opacity="{strength:.2g}"' if strength < 1 else ""
        if self.theme:
            return f'{how}="{self.theme.parts[part]}"{opacity}'
        return f'class="picture-{how}{more}" data-part="{part}"{opacity}'

    def _within(self, x: float, y: float, width: float, height: float) -> str:
        """In fractions of a row."""
        return self._at(x * ACROSS, y * DOWN, width * ACROSS, height * DOWN)

    def _at(self, x: float, y: float, width: float, height: float) -> str:
        matrix = f"matrix({width:.5g},0,0,{height:.5g},{x:.5g},{y:.5g})"
        return f'transform="{matrix}"' if self.theme else f'style="transform:{matrix}"'

    def _link(self, focus: str) -> str:
        return f" {self.leads_to(focus)}" if self.leads_to else ""


def _strength(mark: Mark, chosen: str) -> float:
    if chosen:
        return 1 if mark.shape.piece.key == chosen else 0.3
    return PALE if mark.shape.tone == "pale" else 1


def _has_idle(mark: Mark) -> bool:
    return mark.shape.chosen < mark.shape.experts

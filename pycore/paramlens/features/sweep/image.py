"""A sweep as an image that stands alone."""

from ...render import words
from ...render.svg import WIDTH, Drawing, Theme, text, text_width, wrapped
from .layout import Layout
from .marks import Mark, own_mark, tokenizer_marks
from .words import amount, noun

PLOT = 300
ROW = 22
STAIRS = 5
SIZE = 14
BADGE = 10
GUTTER = 130
"""For the lines' labels."""


def sweep_drawing(layout: Layout, theme: Theme) -> Drawing:
    title, _, rest = words.as_text(layout.finding).partition(". ")
    name = words.describe(layout.model)
    subtitle = f"{name[0].upper()}{name[1:]}. {rest}"
    if layout.low == layout.high:
        return Drawing(title, subtitle, "", 0, title)
    marks = tokenizer_marks(layout)
    top = STAIRS * ROW if marks else 0
    span = WIDTH - GUTTER * layout.counts
    told = [
        f"At {amount(layout.setting, c.value)}: {words.as_text(sentence)}"
        for c, sentence in layout.events
    ]
    pieces = [
        _tokenizer(mark, span, row % STAIRS * ROW, top, theme) for row, mark in enumerate(marks)
    ]
    pieces.append(f'<g transform="translate(0 {top})">{_plot(layout, span, theme)}</g>')
    y = top + PLOT + 2.5 * ROW
    for number, line in enumerate(told, start=1):
        y += 4
        pieces.append(_badge(BADGE, y + ROW - 5, number, theme))
        for piece in wrapped(line, SIZE + 1, WIDTH - 3 * BADGE):
            y += ROW
            pieces.append(text(3 * BADGE, y, piece, SIZE + 1, theme.ink))
    subject = f"Chart of the parameters in {name}, by {noun(layout.setting)}."
    alt = " ".join([subject, words.as_text(layout.finding), *told])
    return Drawing(title.rstrip(".") + ".", subtitle, "".join(pieces), y, alt, layout.scales)


def _plot(layout: Layout, span: int, theme: Theme) -> str:
    colours = {"total": theme.ink, "active": theme.muted, **theme.parts}
    pieces = [_line(0, _down(y), span, _down(y), theme.rule) for y, _ in layout.levels]
    for key, _, line in layout.series:
        outline = " ".join(f"{x * span:.1f} {_down(y):.1f}" for x, y in line)
        weight = 4.5 if key == "total" else 2.5
        dashes = ' stroke-dasharray="2 6"' if key in ("active", "head") else ""
        pieces.append(
            f'<path d="M{outline}h0" fill="none" stroke="{colours[key]}" stroke-width="{weight}" '
            f'stroke-linecap="round" stroke-linejoin="round"{dashes}/>'
            if layout.counts
            else f'<path d="M0 {PLOT} {outline}V{PLOT}z" fill="{colours[key]}" '
            f'stroke="{theme.paper}"/>'
        )
    if not layout.counts:
        pieces.append(_line(0, PLOT / 2, span, PLOT / 2, theme.paper, 'stroke-dasharray="4 4"'))
    pieces += [text(0, _down(y) - 4, label, 12, theme.muted) for y, label in layout.levels]
    own = own_mark(layout)
    pieces.append(_line(own.x * span, 0, own.x * span, PLOT + 4, theme.ink, 'stroke-width="2"'))
    for key, label, x, y in layout.labels:
        if layout.counts:
            pieces.append(text(span + 10, _down(y) + 5, label, SIZE, colours[key], bold=True))
            continue
        width = text_width(label, SIZE, bold=True)
        left = span - 8 - width if x else 8
        pieces += [
            f'<rect x="{left:.1f}" y="{_down(y) - 8:.1f}" width="{width:.1f}" height="16" '
            f'fill="{colours[key]}"/>',
            text(left + width * x, _down(y) + 5, label, SIZE, theme.paper, _anchor(x), bold=True),
        ]
    pieces += [
        _badge(x * span, _down(y), number, theme)
        for number, (x, y) in enumerate(layout.badges(), start=1)
    ]
    pieces += [
        text(x * span, PLOT + ROW - 4, label, SIZE, theme.muted, _anchor(x))
        for x, label in layout.ticks()
    ]
    label = _words(own)
    room = text_width(label, SIZE, bold=True) / 2
    centre = min(max(own.x * span, room), span - room)
    pieces.append(text(centre, PLOT + 2 * ROW - 4, label, SIZE, theme.ink, "middle", bold=True))
    return "".join(pieces)


def _down(y: float) -> float:
    return PLOT * (1 - y)


def _anchor(x: float) -> str:
    return {0.0: "start", 1.0: "end"}.get(x, "middle")


def _words(mark: Mark) -> str:
    """Names such as Llama 3 end in a number, which must not run into the size."""
    return f"{mark.name} ({mark.size}): {mark.share}" if mark.share else f"{mark.name} {mark.size}"


def _tokenizer(mark: Mark, span: int, y: float, bottom: float, theme: Theme) -> str:
    x, (gap, anchor) = mark.x * span, (6, "start") if mark.x < 1 / 2 else (-6, "end")
    leader = _line(x, y + 3, x, bottom, theme.muted)
    return leader + text(x + gap, y + SIZE, _words(mark), SIZE, theme.ink, anchor)


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, more: str = "") -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" {more}/>'


def _badge(x: float, y: float, number: int, theme: Theme) -> str:
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{BADGE}" fill="{theme.ink}" '
        f'stroke="{theme.paper}" stroke-width="2"/>'
    ) + text(x, y + 4, str(number), 12, theme.paper, "middle", bold=True)

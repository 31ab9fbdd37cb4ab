"""A sweep as an image that stands alone."""

from ...model.settings import noun
from ...render import words
from ...render.full_name import full_name
from ...render.markup import Attribute, Markup, el, join
from ...render.svg import WIDTH, Drawing, Theme, text, text_width, wrapped
from .layout import TOKENIZER_ROWS, Layout, Mark, own_mark, tokenizer_marks
from .words import amount

HEIGHT = 300
ROW = 22
SIZE = 14
RADIUS = 10
GUTTER = 130
"""For the lines' labels."""


def sweep_drawing(layout: Layout, theme: Theme) -> Drawing:
    title, detail = map(words.as_text, layout.finding)
    name = full_name(layout.model)
    subtitle = f"{name[0].upper()}{name[1:]}. {detail}"
    if layout.low == layout.high:
        return Drawing(title, subtitle, Markup(), 0, title)
    marks = tokenizer_marks(layout)
    top = TOKENIZER_ROWS * ROW if marks else 0
    span = WIDTH - GUTTER * layout.counts
    captions = [
        f"At {amount(layout.setting, c.value)}: {words.as_text(sentence)}"
        for c, sentence in layout.events
    ]
    pieces = [
        _tokenizer(mark, span, row % TOKENIZER_ROWS * ROW, top, theme)
        for row, mark in enumerate(marks)
    ]
    pieces.append(el("g", _plot(layout, span, theme), transform=f"translate(0 {top})"))
    y = top + HEIGHT + 2.5 * ROW
    for number, line in enumerate(captions, start=1):
        y += 4
        pieces.append(_badge(RADIUS, y + ROW - 5, number, theme))
        for piece in wrapped(line, SIZE + 1, WIDTH - 3 * RADIUS):
            y += ROW
            pieces.append(text(3 * RADIUS, y, piece, SIZE + 1, theme.ink))
    subject = f"Chart of the parameters in {name}, by {noun(layout.setting)}."
    alt = " ".join([subject, str(layout.finding), *captions])
    return Drawing(title, subtitle, join(pieces), y, alt, layout.scales)


def _plot(layout: Layout, span: int, theme: Theme) -> Markup:
    colours = {"total": theme.ink, "active": theme.muted, **theme.parts}
    pieces = [_line(0, _down(y), span, _down(y), theme.rule) for y, _ in layout.levels]
    for key, _, line in layout.series:
        outline = " ".join(f"{x * span:.1f} {_down(y):.1f}" for x, y in line)
        if layout.counts:
            path = el(
                "path", d=f"M{outline}h0", fill="none", stroke=colours[key],
                stroke_width=4.5 if key == "total" else 2.5,
                stroke_linecap="round", stroke_linejoin="round",
                stroke_dasharray=key in ("active", "head") and "2 6",
            )  # fmt: skip
        else:
            area = f"M0 {HEIGHT} {outline}V{HEIGHT}z"
            path = el("path", d=area, fill=colours[key], stroke=theme.paper)
        pieces.append(path)
    if not layout.counts:
        pieces.append(_line(0, HEIGHT / 2, span, HEIGHT / 2, theme.paper, stroke_dasharray="4 4"))
    pieces += [text(0, _down(y) - 4, label, 12, theme.muted) for y, label in layout.levels]
    for x, low, high in layout.calipers():
        bracket = f"M{x * span - 4:.1f} {_down(low) - 2:.1f}h8h-4V{_down(high) + 2:.1f}h-4h8"
        pieces.append(el("path", d=bracket, fill="none", stroke=theme.paper, stroke_width=2))
    own = own_mark(layout)
    pieces.append(_line(own.x * span, 0, own.x * span, HEIGHT + 4, theme.ink, stroke_width=2))
    for key, label, x, y in layout.labels:
        if layout.counts:
            pieces.append(text(span + 10, _down(y) + 5, label, SIZE, colours[key], bold=True))
            continue
        width = text_width(label, SIZE, bold=True)
        left = span - 8 - width if x else 8
        box = {"x": f"{left:.1f}", "y": f"{_down(y) - 8:.1f}", "width": f"{width:.1f}"}
        pieces += [
            el("rect", **box, height=16, fill=colours[key]),
            text(left + width * x, _down(y) + 5, label, SIZE, theme.paper, _anchor(x), bold=True),
        ]
    pieces += [
        _badge(x * span, _down(y), number, theme)
        for number, (x, y) in enumerate(layout.badges(), start=1)
    ]
    pieces += [
        text(x * span, HEIGHT + ROW - 4, label, SIZE, theme.muted, _anchor(x))
        for x, label in layout.ticks()
    ]
    label = _words(own)
    room = text_width(label, SIZE, bold=True) / 2
    centre = min(max(own.x * span, room), span - room)
    pieces.append(text(centre, HEIGHT + 2 * ROW - 4, label, SIZE, theme.ink, "middle", bold=True))
    return join(pieces)


def _down(y: float) -> float:
    return HEIGHT * (1 - y)


def _anchor(x: float) -> str:
    return {0.0: "start", 1.0: "end"}.get(x, "middle")


def _words(mark: Mark) -> str:
    """Names such as Llama 3 end in a number, which must not run into the size."""
    return f"{mark.name} ({mark.size}): {mark.share}" if mark.share else f"{mark.name} {mark.size}"


def _tokenizer(mark: Mark, span: int, y: float, bottom: float, theme: Theme) -> Markup:
    x, (gap, anchor) = mark.x * span, (6, "start") if mark.x < 1 / 2 else (-6, "end")
    leader = _line(x, y + 3, x, bottom, theme.muted)
    return join(leader, text(x + gap, y + SIZE, _words(mark), SIZE, theme.ink, anchor))


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, **style: Attribute) -> Markup:
    return el("path", d=f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}", stroke=colour, **style)


def _badge(x: float, y: float, number: int, theme: Theme) -> Markup:
    centre = {"cx": f"{x:.1f}", "cy": f"{y:.1f}"}
    disc = el("circle", **centre, r=RADIUS, fill=theme.ink, stroke=theme.paper, stroke_width=2)
    return join(disc, text(x, y + 4, str(number), 12, theme.paper, "middle", bold=True))

"""The labelled bar as plain SVG."""

from collections.abc import Iterator

from ...model.inventory import Inventory
from ...model.model import Model
from ...numerals import short
from ...render import words
from ...render.full_name import full_name
from ...render.markup import Attribute, Markup, el, join
from ...render.notes import notes
from ...render.svg import WIDTH, Drawing, Theme, text, text_width
from .bar import Segment, active_spans, experts_caption, experts_span, segments

BAR_HEIGHT = 84
LABEL_SIZE = 14
LABEL_GAP = 12
SHARE_SIZE = 24


def bar_drawing(model: Model, theme: Theme) -> Drawing:
    inventory = model.inventory
    headline, detail = map(words.as_text, words.finding(model))
    drawn = [segment for segment in segments(inventory) if segment.part.total]
    top = 26 if inventory.head_reuses or inventory.roles["experts"] else 2
    bottom = top + BAR_HEIGHT
    # With very many parts, the labels shrink to fit one row.
    scale = min(1, (WIDTH - LABEL_GAP * (len(drawn) - 1)) / (sum(map(_label_width, drawn)) or 1))
    pieces = [
        *(_segment(segment, top, theme) for segment in drawn),
        _tied_head(inventory, top, theme),
        _experts(inventory, top, theme),
        *(_label(segment, x, bottom + 12, scale, theme) for segment, x in _placed(drawn, scale)),
    ]
    height = bottom + 56
    if inventory.idle:
        pieces.append(_active(inventory, height + 12, theme))
        height += 52
    total = words.total_in(inventory, full_name(model))
    alt = f"Bar chart of {'the ' * (inventory.certainty == 'exact')}{total}. {headline} {detail}"
    subtitle = total[0].upper() + total[1:]
    return Drawing(headline, subtitle, join(pieces), height, alt, " ".join(notes(model)))


def _rect(x: float, y: float, width: float, height: float, **paint: Attribute) -> Markup:
    return el("rect", x=f"{x:.2f}", y=y, width=f"{width:.2f}", height=height, **paint)


def _segment(segment: Segment, top: int, theme: Theme) -> Markup:
    x, width = segment.start * WIDTH, segment.size * WIDTH
    fill = theme.parts[segment.part.key]
    mark = _rect(min(x, WIDTH - 1), top, max(width - 1, 1), BAR_HEIGHT, fill=fill)  # At least 1 px.
    if width < text_width(segment.share, SHARE_SIZE, bold=True) + 20:
        return mark
    baseline = top + BAR_HEIGHT / 2 + SHARE_SIZE * 0.35
    return join(mark, text(x + 12, baseline, segment.share, SHARE_SIZE, theme.paper, bold=True))


def _tied_head(inventory: Inventory, top: int, theme: Theme) -> Markup | None:
    if not inventory.head_reuses:
        return None
    colour, width = theme.parts["head"], WIDTH * inventory.head_reuses.total / inventory.total
    box = -3, top - 3, width + 4, BAR_HEIGHT + 6
    return join(
        text(0, top - 12, "Output head shares this table", LABEL_SIZE, colour, bold=True),
        _rect(*box, rx=2, fill="none", stroke=colour, stroke_width=2, stroke_dasharray="6 4"),
    )


def _experts(inventory: Inventory, top: int, theme: Theme) -> Markup | None:
    """Teeth along the foot of the feed-forward, where it is experts."""
    if not (span := experts_span(inventory)):
        return None
    start, size = (WIDTH * fraction for fraction in span)
    path = f"M{start:.2f} {top + BAR_HEIGHT - 10}h{size:.2f}"
    caption = f"{experts_caption(inventory)} (the experts are notched)"
    return join(
        text(WIDTH, top - 12, caption, LABEL_SIZE, theme.parts["ffn"], "end", bold=True),
        el("path", d=path, stroke=theme.paper, stroke_width=20, stroke_dasharray="1.5 5.5"),
    )


def _figures(segment: Segment) -> str:
    return f"{segment.share} · {short(segment.part.total)}"


def _label_width(segment: Segment) -> float:
    name = text_width(segment.part.label, LABEL_SIZE, bold=True)
    return max(name, text_width(_figures(segment), LABEL_SIZE - 1))


def _placed(drawn: list[Segment], scale: float) -> Iterator[tuple[Segment, float]]:
    """Each label at its segment, or pushed along by its neighbours and back by the right edge."""
    widths = [scale * _label_width(segment) + LABEL_GAP for segment in drawn]
    free = 0.0
    for index, segment in enumerate(drawn):
        latest = WIDTH + LABEL_GAP - sum(widths[index:])
        x = max(free, min(segment.start * WIDTH, latest))
        yield segment, x
        free = x + widths[index]


def _label(segment: Segment, x: float, y: int, scale: float, theme: Theme) -> Markup:
    colour = theme.parts[segment.part.key]
    return join(
        _rect(x, y - 3, scale * _label_width(segment) * 0.9, 3, fill=colour),
        text(x, y + 18, segment.part.label, scale * LABEL_SIZE, colour, bold=True),
        text(x, y + 37, _figures(segment), scale * (LABEL_SIZE - 1), theme.muted),
    )


def _active(inventory: Inventory, y: int, theme: Theme) -> Markup:
    marks = (
        _rect(WIDTH * start, y, WIDTH * size, 14, fill=theme.parts[part.key])
        for part, start, size in active_spans(inventory)
    )
    caption = text(0, y + 34, words.active_caption(inventory), LABEL_SIZE, theme.muted)
    return join(_rect(0, y, WIDTH, 14, fill=theme.wash), marks, caption)

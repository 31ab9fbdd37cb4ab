"""The labelled bar as plain SVG."""

from collections.abc import Iterator

from ...model.inventory import Inventory
from ...model.model import Model
from ...numerals import short
from ...render import words
from ...render.notes import notes
from ...render.svg import WIDTH, Drawing, Theme, text, text_width
from .bar import Segment, segments

BAR_HEIGHT = 84
LABEL_SIZE = 14
LABEL_GAP = 12
SHARE_SIZE = 24


def bar_drawing(model: Model, theme: Theme) -> Drawing:
    inventory = model.inventory
    headline, detail = map(words.as_text, words.finding(model))
    drawn = [segment for segment in segments(inventory) if segment.part.total]
    top = 26 if inventory.head_reuses else 2
    bottom = top + BAR_HEIGHT
    pieces = [
        *(_segment(segment, top, theme) for segment in drawn),
        _tied_head(inventory, top, theme),
        *(_label(segment, x, bottom + 12, theme) for segment, x in _placed(drawn)),
    ]
    height = bottom + 56
    if inventory.idle:
        pieces.append(_active(inventory, height + 12, theme))
        height += 52
    total = words.total_in(inventory, named(model))
    alt = f"Bar chart of {'the ' * (inventory.certainty == 'exact')}{total}. {headline} {detail}"
    subtitle = total[0].upper() + total[1:]
    return Drawing(headline, subtitle, "".join(pieces), height, alt, " ".join(notes(model)))


def named(model: Model) -> str:
    """An image travels without its settings, so it says what makes the model custom."""
    if not words.is_custom(model):
        return words.describe(model)
    return f"{model.title} with {', '.join(f'{k}={v}' for k, v in model.changes.items())}"


def _rect(x: float, y: float, width: float, height: float, paint: str) -> str:
    return f'<rect x="{x:.2f}" y="{y:g}" width="{width:.2f}" height="{height:g}" {paint}/>'


def _segment(segment: Segment, top: int, theme: Theme) -> str:
    x, width = segment.start * WIDTH, segment.size * WIDTH
    # Nothing that exists is drawn as nothing.
    paint = f'fill="{theme.parts[segment.part.key]}"'
    mark = _rect(min(x, WIDTH - 1), top, max(width - 1, 1), BAR_HEIGHT, paint)
    if width < text_width(segment.share, SHARE_SIZE, bold=True) + 20:
        return mark
    baseline = top + BAR_HEIGHT / 2 + SHARE_SIZE * 0.35
    return mark + text(x + 12, baseline, segment.share, SHARE_SIZE, theme.paper, bold=True)


def _tied_head(inventory: Inventory, top: int, theme: Theme) -> str:
    if not inventory.head_reuses:
        return ""
    colour, width = theme.parts["head"], WIDTH * inventory.head_reuses.total / inventory.total
    dashed = f'rx="2" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="6 4"'
    label = text(0, top - 12, "Output head shares this table", LABEL_SIZE, colour, bold=True)
    return label + _rect(-3, top - 3, width + 4, BAR_HEIGHT + 6, dashed)


def _figures(segment: Segment) -> str:
    return f"{segment.share} · {short(segment.part.total)}"


def _label_width(segment: Segment) -> float:
    name = text_width(segment.part.label, LABEL_SIZE, bold=True)
    return max(name, text_width(_figures(segment), LABEL_SIZE - 1))


def _placed(drawn: list[Segment]) -> Iterator[tuple[Segment, float]]:
    """Each label at its segment, or pushed along by its neighbours and back by the right edge."""
    widths = [_label_width(segment) + LABEL_GAP for segment in drawn]
    free = 0.0
    for index, segment in enumerate(drawn):
        latest = WIDTH + LABEL_GAP - sum(widths[index:])
        x = max(free, min(segment.start * WIDTH, latest))
        yield segment, x
        free = x + widths[index]


def _label(segment: Segment, x: float, y: int, theme: Theme) -> str:
    colour = theme.parts[segment.part.key]
    return (
        _rect(x, y - 3, _label_width(segment) * 0.9, 3, f'fill="{colour}"')
        + text(x, y + 18, segment.part.label, LABEL_SIZE, colour, bold=True)
        + text(x, y + 37, _figures(segment), LABEL_SIZE - 1, theme.muted)
    )


def _active(inventory: Inventory, y: int, theme: Theme) -> str:
    marks, x = [_rect(0, y, WIDTH, 14, f'fill="{theme.wash}"')], 0.0
    for part, _, size, _ in segments(inventory):
        used = WIDTH * (size - (inventory.idle / inventory.total if part.key == "ffn" else 0))
        marks.append(_rect(x, y, used, 14, f'fill="{theme.parts[part.key]}"'))
        x += used
    caption = f"{inventory.marked(inventory.active)} {words.routing(inventory)}"
    return "".join(marks) + text(0, y + 34, caption, LABEL_SIZE, theme.muted)

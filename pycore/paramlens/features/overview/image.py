"""The overview as an image."""

from ...render.svg import WIDTH, Drawing, Theme, text, text_width
from ...render.words import as_text
from .labels import LINE, Plot, labels
from .scatter import Mark, Scatter
from .words import takeaway

LEFT = 50
TOP = 34
ACROSS = WIDTH - LEFT
PLOT = Plot((ACROSS, ACROSS), 380, font=13)


def overview_drawing(
    scatter: Scatter, found: Mark | None, story: str | None, theme: Theme
) -> Drawing:
    colour, size, foot = theme.parts[scatter.measure.part], PLOT.font, TOP + PLOT.height
    svg = [text(0, 12, f"↑ {scatter.y_title}", size, theme.muted)]
    for y, tick in scatter.y_ticks:
        svg.append(_line([_at(0, y), _at(1, y)], theme.rule))
        svg.append(text(LEFT - 8, _at(0, y)[1] + 4, tick, size, theme.muted, "end"))
    for x, tick in scatter.x_ticks:
        svg.append(text(_at(x, 0)[0], foot + 26, tick, size, theme.muted, "middle"))
    svg.append(text(WIDTH, foot + 46, f"{scatter.x_title} →", size, theme.muted, "end"))
    if scatter.trend:
        trend = [_at(x, y) for x, y in scatter.trend]
        svg.append(_line(trend, colour, 'stroke-width="4" opacity="0.25" stroke-linejoin="round"'))
    for mark in scatter.marks:
        ink = colour if mark.dot.held else theme.muted
        svg.append(
            _circle(mark, 3.8, theme.paper if mark.dot.model.inventory.routing else ink, ink)
        )
    current = scatter.current
    if scatter.undated:
        svg.append(_line([_at(0, current.y), _at(1, current.y)], theme.ink, 'stroke-dasharray="4"'))
    else:
        svg += [_circle(current, 3.8, theme.ink, theme.ink), _circle(current, 8, "none", theme.ink)]
    svg += [_circle(found, 8, "none", theme.ink)] if found else []
    for label in labels(scatter, PLOT, found):
        x, y = _at(label.mark.x, label.mark.y)
        svg += [_line([(x, y - end) for end in label.leader], theme.ink)] if label.rise else []
        anchor = ("end", "middle", "start")[label.side + 1]
        ink = theme.ink if label.chosen else theme.muted
        x, y = x + label.shift, y - label.rise + 4.5
        if label.chosen:
            width = text_width(label.text, size, bold=True)
            place = f'x="{x + width * (label.side - 1) / 2:.1f}" y="{y - size:.1f}"'
            svg.append(f'<rect {place} width="{width:.1f}" height="{LINE}" fill="{theme.paper}"/>')
        svg.append(text(x, y, label.text, size, ink, anchor, label.chosen))

    finding = as_text(takeaway(scatter.measure, scatter.by))
    title = story or f"{scatter.measure.label} in {len(scatter.marks)} models, by {scatter.by}"
    marked = f"Marked: {current.title}, {current.facts}."
    trend_note = f" The line is the {scatter.trend_title.lower()}." if scatter.trend else ""
    return Drawing(
        title,
        finding,
        "".join(svg),
        foot + 46,
        f"A scatter of {len(scatter.marks)} models by {scatter.by}. {finding} {marked}",
        f"Hollow dots are mixtures of experts.{trend_note} {marked}",
    )


def _at(x: float, y: float) -> tuple[float, float]:
    return LEFT + x * ACROSS, TOP + (1 - y) * PLOT.height


def _line(points: list[tuple[float, float]], stroke: str, style: str = "") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{stroke}" {style}/>'


def _circle(mark: Mark, radius: float, fill: str, stroke: str) -> str:
    x, y = _at(mark.x, mark.y)
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" stroke="{stroke}" '
        'stroke-width="1.5"/>'
    )

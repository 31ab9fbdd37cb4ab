"""The overview as an image."""

from ...render.markup import Attribute, Markup, el, join
from ...render.svg import WIDTH, Drawing, Theme, text, text_width
from .overview import finding
from .scatter import LINE_HEIGHT, Mark, Plot, Scatter, labels

LEFT = 50
TOP = 34
PLOT_WIDTH = WIDTH - LEFT
PLOT = Plot((PLOT_WIDTH, PLOT_WIDTH), 380, font=13)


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
        svg.append(_line(trend, colour, stroke_width=4, opacity=0.25, stroke_linejoin="round"))
    for mark in scatter.marks:
        ink = colour if mark.dot.held else theme.muted
        svg.append(
            _circle(mark, 3.8, theme.paper if mark.dot.model.inventory.routing else ink, ink)
        )
    current = scatter.current
    if scatter.undated:
        svg.append(_line([_at(0, current.y), _at(1, current.y)], theme.ink, stroke_dasharray=4))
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
            left = x + width * (label.side - 1) / 2
            box = {"x": f"{left:.1f}", "y": f"{y - size:.1f}", "width": f"{width:.1f}"}
            svg.append(el("rect", **box, height=LINE_HEIGHT, fill=theme.paper))
        svg.append(text(x, y, label.text, size, ink, anchor, label.chosen))

    summary = str(finding(scatter.measure, scatter.by))
    title = story or f"{scatter.measure.label} in {len(scatter.marks)} models, by {scatter.by}"
    marked = f"Marked: {current.title}, {current.facts}."
    trend_note = f" The line is the {scatter.trend_title.lower()}." if scatter.trend else ""
    return Drawing(
        title,
        summary,
        join(svg),
        foot + 46,
        f"A scatter of {len(scatter.marks)} models by {scatter.by}. {summary} {marked}",
        f"Hollow dots are mixtures of experts.{trend_note} {marked}",
    )


def _at(x: float, y: float) -> tuple[float, float]:
    return LEFT + x * PLOT_WIDTH, TOP + (1 - y) * PLOT.height


def _line(points: list[tuple[float, float]], stroke: str, **style: Attribute) -> Markup:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return el("polyline", points=path, fill="none", stroke=stroke, **style)


def _circle(mark: Mark, radius: float, fill: str, stroke: str) -> Markup:
    x, y = (f"{n:.1f}" for n in _at(mark.x, mark.y))
    return el("circle", cx=x, cy=y, r=radius, fill=fill, stroke=stroke, stroke_width=1.5)

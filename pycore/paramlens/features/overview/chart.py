"""The overview in the page. Everything is placed by percentages, so any width works."""

from math import hypot

from ...render.markup import escape, hundredths
from ...render.words import as_html
from .labels import Label, Plot, labels
from .scatter import Mark, Scatter
from .words import takeaway

NARROW = Plot((220, 600), 300, font=11)
WIDE = Plot((550, 2000), 380)
"""The styles leave the plot all but 3rem of the panel's width."""
KINDS = {"dense": "Dense", "sparse": "Mixture of experts", "none": "Has none"}
FINGER = 14
MOST_NEIGHBOURS = 6


def overview_html(scatter: Scatter, found: Mark | None, narrow: bool) -> str:
    plot = NARROW if narrow else WIDE
    rules = "".join(
        f'<div class="rule" style="bottom:{hundredths(y)}%"><span>{text}</span></div>'
        for y, text in scatter.y_ticks
    )
    ticks = "".join(
        f'<span style="left:{hundredths(x)}%">{text}</span>' for x, text in scatter.x_ticks
    )
    points = " ".join(f"{hundredths(x)},{hundredths(1 - y)}" for x, y in scatter.trend)
    named = "".join(map(_label, labels(scatter, plot, found)))
    colour = f"--part:var(--{scatter.measure.part})"
    return (
        f'<p class="takeaway">{as_html(takeaway(scatter.measure, scatter.by))}</p>'
        f'<div class="overview" style="{colour};--tall:{plot.height}px;--type:{plot.font}px">'
        f'<p class="axis">↑ {scatter.y_title}</p><div class="field-of-dots" role="group" '
        f'aria-label="Every preset. Use the menu “Find a model” to reach one by keyboard.">{rules}'
        '<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">'
        f'<polyline points="{points}"/></svg>'
        f'<div data-key="dots">{"".join(map(_dot, scatter.marks))}</div>'
        f'<div data-key="labels">{_rings(scatter, found)}{named}</div></div>'
        f'<div class="scale">{ticks}</div><p class="axis along">{scatter.x_title} →</p>'
        f"{_key(scatter)}</div>"
        f'<p class="overview-picked" role="status">{_caption(scatter, found, plot)}</p>'
    )


def _place(mark: Mark) -> str:
    return f"left:{hundredths(mark.x)}%;bottom:{hundredths(mark.y)}%"


def _opens(mark: Mark) -> str:
    return f'href="#model={mark.dot.model.name}" data-opens'


def _kind(mark: Mark) -> str:
    sparse = "sparse" if mark.dot.model.inventory.routing else "dense"
    return sparse if mark.dot.held else "none"


def _key(scatter: Scatter) -> str:
    drawn = set(map(_kind, scatter.marks))
    keys = {kind: text for kind, text in KINDS.items() if kind in drawn}
    keys |= {"trend": scatter.trend_title} if scatter.trend else {}
    items = "".join(f'<li class="{kind}">{text}</li>' for kind, text in keys.items())
    return f'<ul class="key">{items}</ul>'


def _dot(mark: Mark) -> str:
    """Not a tab stop: the menu and the caption's links do the same for a keyboard."""
    model = mark.dot.model
    title, facts = escape(model.title), escape(mark.facts)
    return (
        f'<a class="dot {_kind(mark)}" data-key="{model.name}" {_opens(mark)} tabindex="-1" '
        f'aria-label="{title}: {facts}" style="{_place(mark)};--x:{hundredths(mark.x, 0)}%">'
        f"<span><b>{title}</b> {facts}</span></a>"
    )


def _rings(scatter: Scatter, found: Mark | None) -> str:
    current = scatter.current
    own = f'<i class="ring this" data-key="own" style="{_place(current)}"></i>'
    if scatter.undated:
        own = f'<i class="level" style="bottom:{hundredths(current.y)}%"></i>'
    return own + (f'<i class="ring" data-key="found" style="{_place(found)}"></i>' if found else "")


def _label(label: Label) -> str:
    moved = f"calc({(label.side - 1) * 50}% + {label.shift}px) calc(50% - {label.rise}px)"
    leader = ""
    if label.rise:
        low, high = label.leader
        style = f"{_place(label.mark)};height:{high - low}px;margin-bottom:{low}px"
        leader = f'<i class="leader" style="{style}"></i>'
    return (
        f'{leader}<span class="name{" chosen" * label.chosen}" aria-hidden="true" '
        f'style="{_place(label.mark)};translate:{moved}">{escape(label.text)}</span>'
    )


def _caption(scatter: Scatter, found: Mark | None, plot: Plot) -> str:
    """The marked model, and those so near that a finger could not choose between them."""
    mark = found or scatter.current

    def distance(other: Mark) -> float:
        return hypot((other.x - mark.x) * plot.widths[0], (other.y - mark.y) * plot.height)

    caption = f"<b>{escape(mark.title)}</b>: {escape(mark.facts)}."
    if found:
        caption += f' <a class="chip" {_opens(found)}>Open {escape(found.title)}</a>'
    elif scatter.undated:
        return f"{caption} It has no release date, so it is the dashed line."
    else:
        caption += " Pick any dot to open that model."
    near = [m for m in scatter.marks if m.preset != mark.preset and distance(m) < FINGER]
    links = "".join(
        f" <a {_opens(m)}>{escape(m.title)}</a>"
        for m in sorted(near, key=distance)[:MOST_NEIGHBOURS]
    )
    return f'{caption} <span class="near">Close by:{links}</span>' if near else caption

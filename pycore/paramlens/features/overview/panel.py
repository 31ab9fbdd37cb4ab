"""Every preset as a dot, by size or date against the share of a role or part."""

from math import hypot

from ...model.model import Model
from ...render.controls import segmented, select
from ...render.markup import Attribute, Markup, el, hundredths, join
from ...render.options import Options
from ...render.preset_menu import preset_menu
from ...render.svg import Drawing, Theme
from ...sources.presets import entries, preset
from .image import overview_drawing
from .overview import AXES, MEASURES, finding
from .scatter import Label, Mark, Plot, Scatter, labels

STORIES = {
    ("embeddings", "size"): "Embeddings shrink as models grow",
    ("experts", "date"): "Experts took over",
}
DEFAULTS = ("embeddings", "size")

NARROW = Plot((220, 600), 300, font=11)
WIDE = Plot((550, 2000), 380)
"""The style sheet makes the plot 3rem narrower than the panel."""
KINDS = {"dense": "Dense", "sparse": "Mixture of experts", "none": "Has none"}
TOUCH_RADIUS = 14
MAX_NEIGHBOURS = 6


def controls(model: Model, options: Options) -> Markup:
    shown = (options.text("share", DEFAULTS[0]), options.text("by", DEFAULTS[1]))
    stories = []
    for story, title in STORIES.items():
        share, by = ("" if value in DEFAULTS else value for value in story)
        href = f"#overview.share={share}&overview.by={by}"
        stories.append(el("a.chip", title, href=href, data_opens=True, aria_current=story == shown))
    find = preset_menu(
        "overview.find",
        "Find a model",
        "Find a model…",
        entries(),
        options.text("find"),
        takes="presets",
    )
    return join(
        el("div.chips.overview-stories", stories),
        select(options, "share", "Share of", {key: m.label for key, m in MEASURES.items()}),
        segmented(options, "by", "Along the axis", {by: f"By {by}" for by in AXES}),
        find,
    )


def body(model: Model, options: Options) -> Markup:
    return overview_html(*_scatter(model, options), options.narrow)


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    scatter, found = _scatter(model, options)
    story = STORIES.get((options.choice("share", MEASURES), scatter.by))
    return overview_drawing(scatter, found, story, theme)


def _scatter(model: Model, options: Options) -> tuple[Scatter, Mark | None]:
    measure = MEASURES[options.choice("share", MEASURES)]
    scatter = Scatter(model, measure, options.choice("by", AXES))
    sought = preset(options.text("find")) if options.text("find") else None
    return scatter, next((mark for mark in scatter.marks if mark.dot.model is sought), None)


def overview_html(scatter: Scatter, found: Mark | None, narrow: bool) -> Markup:
    """Everything is placed by percentages, so any width works."""
    plot = NARROW if narrow else WIDE
    points = " ".join(f"{hundredths(x)},{hundredths(1 - y)}" for x, y in scatter.trend)
    trend = el("polyline", points=points)
    field = el(
        "div.field-of-dots",
        (
            el("div.rule", el("span", t), style=f"bottom:{hundredths(y)}%")
            for y, t in scatter.y_ticks
        ),
        el("svg", trend, viewBox="0 0 100 100", preserveAspectRatio="none", aria_hidden=True),
        el("div", map(_dot, scatter.marks), data_key="dots"),
        el(
            "div",
            _rings(scatter, found),
            map(_label, labels(scatter, plot, found)),
            data_key="labels",
        ),
        role="group",
        aria_label="Every preset. Use the menu “Find a model” to reach one by keyboard.",
    )
    chart = el(
        "div.overview",
        el("p.axis", f"↑ {scatter.y_title}"),
        field,
        el(
            "div.scale", (el("span", t, style=f"left:{hundredths(x)}%") for x, t in scatter.x_ticks)
        ),
        el("p.axis.along", f"{scatter.x_title} →"),
        _legend(scatter),
        style=f"--part:var(--{scatter.measure.part});--tall:{plot.height}px;--type:{plot.font}px",
    )
    return join(
        el("p.takeaway", finding(scatter.measure, scatter.by).html()),
        chart,
        el("p.overview-picked", _caption(scatter, found, plot), role="status"),
    )


def _place(mark: Mark) -> str:
    return f"left:{hundredths(mark.x)}%;bottom:{hundredths(mark.y)}%"


def _opens(mark: Mark) -> dict[str, Attribute]:
    return {"href": f"#model={mark.dot.model.name}", "data_opens": True}


def _kind(mark: Mark) -> str:
    sparse = "sparse" if mark.dot.model.inventory.routing else "dense"
    return sparse if mark.dot.held else "none"


def _legend(scatter: Scatter) -> Markup:
    drawn = set(map(_kind, scatter.marks))
    keys = {kind: text for kind, text in KINDS.items() if kind in drawn}
    keys |= {"trend": scatter.trend_title} if scatter.trend else {}
    return el("ul.key", (el("li", text, class_=kind) for kind, text in keys.items()))


def _dot(mark: Mark) -> Markup:
    """Not a tab stop: the menu and the caption's links do the same for a keyboard."""
    model, facts = mark.dot.model, mark.facts
    return el(
        f"a.dot.{_kind(mark)}",
        el("span", el("b", model.title), " ", facts),
        data_key=model.name,
        **_opens(mark),
        tabindex=-1,
        aria_label=f"{model.title}: {facts}",
        style=f"{_place(mark)};--x:{hundredths(mark.x, 0)}%",
    )


def _rings(scatter: Scatter, found: Mark | None) -> Markup:
    own = el("i.ring.this", data_key="own", style=_place(scatter.current))
    if scatter.undated:
        own = el("i.level", style=f"bottom:{hundredths(scatter.current.y)}%")
    return join(own, el("i.ring", data_key="found", style=_place(found)) if found else None)


def _label(label: Label) -> Markup:
    place, (low, high) = _place(label.mark), label.leader
    moved = f"calc({(label.side - 1) * 50}% + {label.shift}px) calc(50% - {label.rise}px)"
    leader = el("i.leader", style=f"{place};height:{high - low}px;margin-bottom:{low}px")
    tag = "span.name.chosen" if label.chosen else "span.name"
    name = el(tag, label.text, aria_hidden=True, style=f"{place};translate:{moved}")
    return join(leader, name) if label.rise else name


def _caption(scatter: Scatter, found: Mark | None, plot: Plot) -> Markup:
    """The marked model, with links to neighbours that are too close to tap separately."""
    mark = found or scatter.current

    def distance(other: Mark) -> float:
        return hypot((other.x - mark.x) * plot.widths[0], (other.y - mark.y) * plot.height)

    caption = el("b", mark.title), f": {mark.facts}. "
    if scatter.undated and not found:
        return join(caption, "It has no release date, so it is the dashed line.")
    action = "Pick any dot to open that model."
    if found:
        action = el("a.chip", f"Open {found.title}", **_opens(found))
    near = [m for m in scatter.marks if m.preset != mark.preset and distance(m) < TOUCH_RADIUS]
    near.sort(key=distance)
    links = [(" ", el("a", m.title, **_opens(m))) for m in near[:MAX_NEIGHBOURS]]
    return join(caption, action, links and (" ", el("span.near", "Close by:", links)))

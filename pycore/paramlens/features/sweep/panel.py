"""The split as one setting varies. Options: `key`, a numeric setting, and `as`."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import starmap

from ...errors import ModelError, Problem, quote
from ...model.model import Model
from ...model.parts import GROUPS
from ...model.settings import SETTINGS, Number
from ...numerals import exact, short
from ...render.controls import segmented, select
from ...render.markup import Child, Markup, el, hundredths, join
from ...render.options import Options
from ...render.svg import Drawing, Theme
from ...render.words import as_html, as_text
from .image import sweep_drawing
from .layout import TOKENIZER_ROWS, Layout, Mark, own_mark, tokenizer_marks

MODES = {"shares": "Shares", "counts": "Counts"}
NOTHING_TO_VARY = "This model has no sizes that we can vary."


def controls(model: Model, options: Options) -> Markup:
    labels = {key: setting.label for key, setting in _numbers(model).items()}
    if not labels:
        return Markup()
    return join(
        select(options, "key", "Vary", labels),
        segmented(options, "as", "Show", MODES),
    )


def body(model: Model, options: Options) -> Markup:
    if not _numbers(model):
        return el("p", NOTHING_TO_VARY)
    layout = _layout(model, options)
    chart = _chart(layout, narrow=options.narrow) if layout.low < layout.high else None
    return el("div.sweep", el("p.takeaway", layout.finding.html()), chart)


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    if not _numbers(model):
        raise ModelError(Problem("key", NOTHING_TO_VARY))
    return sweep_drawing(_layout(model, options), theme)


def _numbers(model: Model) -> dict[str, Number]:
    keys = (*model.blueprint.settings, *["lora"] * model.blueprint.is_from_transformers)
    return {key: s for key in keys if isinstance(s := SETTINGS[key], Number)}


def _layout(model: Model, options: Options) -> Layout:
    numbers, key = _numbers(model), options.text("key")
    if key and not isinstance(SETTINGS.get(key), Number):
        raise ModelError(
            Problem("key", f"sweep.key is one of {', '.join(numbers)}, not {quote(key)}.")
        )
    # The option persists when the model changes, so a setting that it lacks is no error.
    setting = numbers.get(key) or next(iter(numbers.values()))
    return _laid_out(model, setting.key, options.choice("as", MODES) == "counts")


@lru_cache(maxsize=1)
def _laid_out(model: Model, key: str, counts: bool) -> Layout:
    """Cached: a layout builds about 100 models, and serves both widths and the image."""
    return Layout(model, _numbers(model)[key], counts=counts)


def _chart(layout: Layout, *, narrow: bool) -> Markup:
    """Shapes are a stretched SVG and labels are HTML, so any width works."""
    own = own_mark(layout)
    levels = (el("div", el("span", text), **_place("level", 0, y)) for y, text in layout.levels)
    half = None if layout.counts else el("div.half")
    labels = (el("span", t, **_place("band", x, y), **_series(k)) for k, t, x, y in layout.labels)
    ticks = (el("span", text, **_place("tick", x)) for x, text in layout.ticks(narrow=narrow))
    calipers = (
        el("div", **_place("caliper", x, low, f";height:{hundredths(high - low, 1)}%"))
        for x, low, high in layout.calipers()
    )
    axes = el(
        "div.axes",
        el("div.plot", levels, _shapes(layout), half, calipers, labels, _badges(layout)),
        el("div.ticks", ticks),
        el("div", el("span", _mark_label(own)), **_place("current", own.x)),
    )
    tokenizers = el("div.tokenizers", starmap(_tokenizer, enumerate(tokenizer_marks(layout))))
    chart = el("div.chart.counts" if layout.counts else "div.chart.shares", tokenizers, axes)
    return join(chart, el("p.note", layout.scales), _events(layout))


def _place(kind: str, x: float, y: float | None = None, style: str = "") -> dict[str, str]:
    """Attributes that position a mark, with its label on the side that has more room."""
    side = "early" if x < 1 / 2 else "late"
    bottom = "" if y is None else f";bottom:{hundredths(y, 1)}%"
    return {"class_": f"{kind} {side}", "style": f"--x:{hundredths(x, 1)}%{bottom}{style}"}


def _series(key: str) -> dict[str, str]:
    return {"data_part" if key in GROUPS else "data_key": key}


def _mark_label(mark: Mark) -> Child:
    share = mark.share and el("span", ": ", el("em", mark.share))
    return el("b", mark.name), " ", mark.size, share


def _tokenizer(row: int, mark: Mark) -> Markup:
    place = _place("tokenizer", mark.x, style=f";--step:{row % TOKENIZER_ROWS}")
    label = _mark_label(mark)
    return el("button", label, type="button", **place, data_set="vocab", value=mark.value)


def _shapes(layout: Layout) -> Markup:
    paths = []
    for key, _, line in layout.series:
        outline = " ".join(f"{hundredths(x, 1)} {hundredths(1 - y, 1)}" for x, y in line)
        path = f"M{outline}h0" if layout.counts else f"M0 100 {outline}V100z"
        paths.append(el("path", **_series(key), d=path))
    stretched = {"viewBox": "0 0 100 100", "preserveAspectRatio": "none"}
    return el("svg", paths, **stretched, role="img", aria_label=f"{layout.scales} {layout.finding}")


def _badges(layout: Layout) -> Iterator[Markup]:
    """Not tab stops: the list below has the same buttons."""
    badges = zip(layout.badges(), layout.events, strict=True)
    for number, ((x, y), (crossing, sentence)) in enumerate(badges, start=1):
        yield el(
            "button", number, type="button", tabindex=-1, aria_hidden=True,
            **_place("crossing", x, y), data_set=layout.setting.key, value=crossing.value,
            title=f"{exact(crossing.value)}: {as_text(sentence)}",
        )  # fmt: skip


def _events(layout: Layout) -> Child:
    rows, key = [], layout.setting.key
    for number, ((value, _, _, inventory), sentence) in enumerate(layout.events, start=1):
        text = el("span", as_html(sentence), " ", el("small", f"{short(inventory.total)} in all"))
        label = el("i", number), " ", el("b", exact(value)), " ", text
        rows.append(el("li", el("button", label, type="button", data_set=key, value=value)))
    hint = "Each is the first value at which it happens. Pick one to try it."
    return rows and (el("ol.crossings", rows), el("p.note", hint))

"""A sweep in the page. Shapes are a stretched SVG and labels are HTML, so any width works."""

from ...model.parts import GROUPS
from ...numerals import exact, short
from ...render.markup import escape, hundredths
from ...render.words import as_html, as_text
from .layout import Layout
from .marks import Mark, own_mark, tokenizer_marks

STAIRS = 5
"""Bytes, alone at the left, share the top stair."""


def sweep_html(layout: Layout, *, narrow: bool) -> str:
    takeaway = f'<p class="takeaway">{as_html(layout.finding)}</p>'
    if layout.low == layout.high:
        return takeaway
    tokenizers = "".join(_tokenizer(row, mark) for row, mark in enumerate(tokenizer_marks(layout)))
    ticks = "".join(
        f"<span {_place(x, 'tick')}>{text}</span>" for x, text in layout.ticks(narrow=narrow)
    )
    own = own_mark(layout)
    return (
        f'{takeaway}<div class="chart {"counts" if layout.counts else "shares"}">'
        f'<div class="tokenizers">{tokenizers}</div><div class="axes"><div class="plot">'
        f'{_shapes(layout)}{_labels(layout)}{_badges(layout)}</div><div class="ticks">{ticks}</div>'
        f"<div {_place(own.x, 'current')}><span>{_words(own)}</span></div></div></div>"
        f'<p class="note">{escape(layout.scales)}</p>{_events(layout)}'
    )


def _place(x: float, kind: str, style: str = "") -> str:
    """Attributes that put a mark at `x`, with its label on the roomier side."""
    side = "early" if x < 1 / 2 else "late"
    return f'class="{kind} {side}" style="--x:{hundredths(x, 1)}%{style}"'


def _up(y: float) -> str:
    return f";bottom:{hundredths(y, 1)}%"


def _series(key: str) -> str:
    return f'data-{"part" if key in GROUPS else "key"}="{key}"'


def _words(mark: Mark) -> str:
    share = f"<span>: <em>{escape(mark.share)}</em></span>" if mark.share else ""
    return f"<b>{mark.name}</b> {mark.size}{share}"


def _tokenizer(row: int, mark: Mark) -> str:
    place = _place(mark.x, "tokenizer", f";--step:{row % STAIRS}")
    return (
        f'<button type="button" {place} data-set="vocab" value="{mark.value}">'
        f"{_words(mark)}</button>"
    )


def _shapes(layout: Layout) -> str:
    paths = []
    for key, _, line in layout.series:
        outline = " ".join(f"{hundredths(x, 1)} {hundredths(1 - y, 1)}" for x, y in line)
        path = f"M{outline}h0" if layout.counts else f"M0 100 {outline}V100z"
        paths.append(f'<path {_series(key)} d="{path}"/>')
    summary = escape(f"{layout.scales} {as_text(layout.finding)}")
    levels = "".join(
        f"<div {_place(0, 'level', _up(y))}><span>{text}</span></div>" for y, text in layout.levels
    )
    return (
        f'{levels}<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" '
        f'aria-label="{summary}">{"".join(paths)}</svg>'
    )


def _labels(layout: Layout) -> str:
    half = "" if layout.counts else '<div class="half"></div>'
    return half + "".join(
        f"<span {_place(x, 'band', _up(y))} {_series(key)}>{text}</span>"
        for key, text, x, y in layout.labels
    )


def _badges(layout: Layout) -> str:
    """Pointers to the list below, whose buttons do the same and take the keyboard."""
    return "".join(
        f'<button type="button" tabindex="-1" aria-hidden="true" {_place(x, "crossing", _up(y))} '
        f'data-set="{layout.setting.key}" value="{crossing.value}" '
        f'title="{exact(crossing.value)}: {escape(as_text(sentence))}">{number}</button>'
        for number, ((x, y), (crossing, sentence)) in enumerate(
            zip(layout.badges(), layout.events, strict=True), start=1
        )
    )


def _events(layout: Layout) -> str:
    rows = "".join(
        f'<li><button type="button" data-set="{layout.setting.key}" value="{crossing.value}">'
        f"<i>{number}</i> <b>{exact(crossing.value)}</b> <span>{as_html(sentence)}"
        f" <small>{short(crossing.inventory.total)} in all</small></span></button></li>"
        for number, (crossing, sentence) in enumerate(layout.events, start=1)
    )
    hint = '<p class="note">Each is the first value at which it happens. Pick one to try it.</p>'
    return f'<ol class="crossings">{rows}</ol>{hint}' if rows else ""

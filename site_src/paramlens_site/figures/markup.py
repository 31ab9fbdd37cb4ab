"""A block as HTML. In a shadow root, a figure and its page cannot restyle each other."""

import re
from functools import cache
from typing import NamedTuple

from paramlens.features.registry import VIEWS
from paramlens.render.markup import Markup, el
from paramlens.sources.links import format_link

from ..bundle import STATIC, stylesheets
from ..palette import palette_css
from .blocks import Block
from .stops import figure_stops


class Setting(NamedTuple):
    """The extension's options."""

    script: str
    visualiser: str
    folder: str
    theme: str
    isolated: bool
    stylesheet: str


def figure_html(block: Block, setting: Setting, most_stop_bytes: int | None = None) -> str:
    link = block.link
    subject = format_link(link.subject())
    onward = None
    if setting.visualiser or not setting.isolated:
        label, address = block.open_label or "Open in Paramlens", f"{setting.visualiser}#{subject}"
        onward = el("a", label, href=address, data_opens=not setting.visualiser)
    status = el("span", role="status", data_brief_status=True)
    reset = el("button.link", "Reset", type="button", data_reset=True, hidden=True)
    figure = el(
        "div.live" if block.has_headline else "div.live.headless",
        el("p.headline", block.headline) if block.headline else None,
        el("div", block.html),
        el("div", data_alerts=True),
        el("p.onward", status, reset, onward),
        _stops(block, most_stop_bytes) if setting.script or not setting.isolated else None,
        data_live=subject,
    )
    if setting.isolated:
        styles = el("style", Markup(figure_styles(link.view)))
        if setting.stylesheet:
            styles = el("link", rel="stylesheet", href=setting.stylesheet)
        theme = setting.theme if link.theme in ("auto", "page") else link.theme
        figure = el("div", el("template", styles, figure, shadowrootmode="open"), data_theme=theme)
    caption = el("figcaption", block.caption) if block.caption else None
    style = "display:block;width:auto;margin-inline:0;text-align:start"
    return el("figure.paramlens", figure, caption, style=style)


def _stops(block: Block, most_bytes: int | None) -> Markup:
    """Last, so that the figure is not kept waiting behind them."""
    stops = figure_stops(block.link, most_bytes)
    return el("i", hidden=True, data_stops=stops.packed, data_whole=not stops.needs_engine)


@cache
def figure_styles(view: str) -> str:
    """Joined here and not by esbuild, so that still figures need no Node."""
    shared = [STATIC / f"css/{name}.css" for name in ("base", "controls", "options", "figure")]
    files = [*shared, *stylesheets(VIEWS[view]), STATIC / "css/live.css"]
    css = palette_css() + "".join(file.read_text(encoding="utf-8") for file in files)
    css = re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)
    css = re.sub(r":root(\[.*?]|:not\(.*?\))", r":host(\1)", css).replace(":root", ":host")
    return re.sub(r" ?([{};]) ?", r"\1", " ".join(css.split()))

"""A block as HTML. In a shadow root, a figure and its page cannot restyle each other."""

import re
from functools import cache
from typing import NamedTuple

from paramlens.features.registry import VIEWS
from paramlens.hosts.page.link import fragment
from paramlens.render.markup import escape

from ..bundle import STATIC, stylesheets
from ..palette import palette_css
from .blocks import Block


class Setting(NamedTuple):
    """The extension's options."""

    script: str
    visualiser: str
    folder: str
    theme: str
    isolated: bool


def figure_html(block: Block, setting: Setting) -> str:
    link = block.link
    subject = escape(fragment(link.subject()))
    label = escape(block.open_label or "Open in Paramlens")
    onward = ""
    if setting.visualiser or not setting.isolated:
        opens = "" if setting.visualiser else " data-opens"
        onward = f'<a href="{escape(setting.visualiser)}#{subject}"{opens}>{label}</a>'
    headline = f'<p class="headline">{escape(block.headline)}</p>' if block.headline else ""
    figure = (
        f'<div class="live{"" if block.has_headline else " headless"}" '
        f'data-live="{subject}" data-controls="{escape(link.controls)}">{headline}'
        f'<div>{block.html}</div><div></div><p class="onward"><span role="status"></span>'
        f'<button type="button" class="link" data-reset hidden>Reset</button>{onward}</p></div>'
    )
    if setting.isolated:
        theme = escape(setting.theme if link.theme == "auto" else link.theme)
        figure = (
            f'<div data-theme="{theme}"><template shadowrootmode="open">'
            f"<style>{_styles(link.view)}</style>{figure}</template></div>"
        )
    caption = f"<figcaption>{escape(block.caption)}</figcaption>" if block.caption else ""
    return (
        '<figure class="paramlens" style="display:block;width:auto;margin-inline:0;'
        f'text-align:start">{figure}{caption}</figure>'
    )


@cache
def _styles(view: str) -> str:
    """Joined here and not by esbuild, so that still figures need no Node."""
    shared = [STATIC / f"css/{name}.css" for name in ("base", "controls", "options", "figure")]
    files = [*shared, *stylesheets(VIEWS[view]), STATIC / "css/live.css"]
    css = palette_css() + "".join(file.read_text(encoding="utf-8") for file in files)
    css = re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)
    css = re.sub(r":root(\[.*?]|:not\(.*?\))", r":host(\1)", css).replace(":root", ":host")
    return re.sub(r" ?([{};]) ?", r"\1", " ".join(css.split()))

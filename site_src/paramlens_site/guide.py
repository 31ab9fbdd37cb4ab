"""The guided explanation: Markdown with the same figures and numbers that anyone's posts have."""

import re
from html import unescape
from pathlib import Path
from typing import NamedTuple

import markdown

from paramlens.hosts.page.link import Link
from paramlens.model.model import Model
from paramlens.sources.links import parse_link

from .figures.extension import FigureExtension

SOURCE = Path(__file__).parent / "pages/guide.md"


class Guide(NamedTuple):
    html: str
    models: list[Model]
    """The states that its figures link to."""


def render_guide() -> Guide:
    extensions: list[str | markdown.Extension] = [
        "md_in_html",
        "smarty",
        FigureExtension(isolated=False),
    ]
    html = markdown.markdown(SOURCE.read_text(encoding="utf-8"), extensions=extensions)
    links = re.findall(r'data-live="(.*?)"', html)
    return Guide(html, [Link.of(parse_link(unescape(link))).model for link in links])

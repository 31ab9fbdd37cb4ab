"""A post as HTML: its figures drawn, and its links checked and made to work under any path."""

import html
import posixpath
import re
import textwrap
from collections.abc import Collection, Mapping
from typing import NamedTuple
from urllib.parse import quote as url_quote
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

from paramlens.errors import closest, quote
from paramlens.sources.presets import entries

from .errors import Progress, SiteError
from .figures.blocks import Block
from .figures.extension import FigureError, FigureExtension
from .folder.posts import Post
from .folder.site import SETTINGS_FILE, Site
from .folder.text import line_at
from .formulas import LOOKS_LIKE_TEX, FormulaExtension
from .highlighting import highlighted
from .page import root_from

EXTENSIONS = ("extra", "sane_lists", "smarty", "toc")
LINKS = {"a": "href", "img": "src"}
LONGEST_SUMMARY = 200
PLAIN_SITE = Site()
NOT_SHOWN_AS_PROSE = re.compile(r"(?s)<(code|figure|script|style)\b.*?</\1>|<[^>]*>")
ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]+:|//|#|\x02|$")
"""Another site, this page, or an email address, which Markdown has disguised by now."""


class Prose(NamedTuple):
    html: str
    summary: str
    """The first paragraph, as text."""
    figures: Mapping[str, Block]
    """By their HTML."""


def render_post(
    post: Post,
    figures_script: str,
    published: Collection[str],
    warn: Progress = print,
    site: Site = PLAIN_SITE,
) -> Prose:
    root = root_from(post.path)
    figures = FigureExtension(
        script=root + figures_script,
        visualiser=root + site.visualiser,
        folder=str(post.front.file.parent),
        warn=lambda line, cause: warn(str(SiteError(post.front.file, line, cause))),
        has_default_model=site.has_default_model,
    )
    formulas = [FormulaExtension(figures.number, post.markdown)] if site.math else []
    reader = Markdown(extensions=[*EXTENSIONS, figures, *formulas], output_format="html")
    reader.treeprocessors.register(_Links(post, published, site.visualiser), "site_links", -10)
    try:
        body = reader.convert(post.markdown)
    except FigureError as error:
        raise SiteError(post.front.file, error.line, error.cause) from None
    except RecursionError:
        raise SiteError(post.front.file, 1, "This is nested too deeply to read.") from None
    if site.math is None and (tex := LOOKS_LIKE_TEX.search(NOT_SHOWN_AS_PROSE.sub("", body))):
        line = line_at(post.markdown, max(post.markdown.find(tex[0][:4]), 0))
        cause = f"If this is TeX, set math = true in {SETTINGS_FILE}. If not, set math = false."
        warn(str(SiteError(post.front.file, line, cause)))
    return Prose(highlighted(body), _summary(body), figures.drawn)


def published_path(post: Post, link: str, published: Collection[str]) -> str:
    """Where a link leads, from the site's root. It may name the source, as an editor would."""
    start = "" if link.startswith("/") else posixpath.dirname(post.path)
    path = posixpath.normpath(posixpath.join(start, unquote(link).replace("\\", "/").lstrip("/")))
    for meaning in (
        path,
        path.removeprefix("static/"),
        re.sub(r"(?i)\.(md|markdown)$", ".html", path),
        posixpath.normpath(f"{path}/index.html"),
    ):
        if meaning in published:
            return meaning
    if (page := re.fullmatch(r"models/(.+)\.(html|png)", path)) and page[1] in entries():
        raise LookupError(
            f"{SETTINGS_FILE} leaves this model's page out. "
            f'Keep it with gallery = ["{page[1]}"], or link to /#model={page[1]}.'
        )
    same_name = (p for p in published if posixpath.basename(p) == posixpath.basename(path))
    same_kind = [p for p in published if posixpath.splitext(p)[1] == posixpath.splitext(path)[1]]
    meant = next(same_name, None) or closest(path, same_kind if "." in path else published)
    advice = f"Did you mean /{meant}?" if meant else "For another site, start with https://."
    raise LookupError(f"{quote(link, 80)} leads to nothing in this site. {advice}")


class _Links(Treeprocessor):
    def __init__(self, post: Post, published: Collection[str], visualiser: str) -> None:
        super().__init__()
        self._post, self._published, self._visualiser = post, published, visualiser

    def run(self, root: Element) -> None:
        for element in root.iter():
            link = element.get(LINKS.get(element.tag, ""), "")
            if not ELSEWHERE.match(link):
                element.set(LINKS[element.tag], self._relative(link))

    def _relative(self, link: str) -> str:
        post, target = self._post, re.split("[?#]", link)[0]
        try:
            path = published_path(post, target, self._published) if target else post.path
        except LookupError as error:
            written = re.search(rf"(\]\(|\]:)\s*<?{re.escape(link)}", post.markdown)
            position = written.end() if written else max(post.markdown.find(link), 0)
            raise SiteError(post.front.file, line_at(post.markdown, position), str(error)) from None
        if path == "index.html" and "=" in link.partition("#")[2]:
            path = self._visualiser
        relative = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(post.path)}")
        return url_quote(relative) + link[len(target) :]


def _summary(body: str) -> str:
    prose = re.sub(r"(?s)<(figure|script|style|sup id)\b.*?</(figure|script|style|sup)>", "", body)
    prose = re.sub(r'(?s)<p><span class="formula display">.*?</p>', "", prose)
    prose = re.sub(r'(?s)<math alttext="([^"]*)".*?</math>', r"\1", prose)
    paragraphs = re.findall(r"(?s)<p>(.*?)</p>", prose)
    texts = (html.unescape(re.sub("<[^>]*>", "", paragraph)).strip() for paragraph in paragraphs)
    return textwrap.shorten(next(filter(None, texts), ""), LONGEST_SUMMARY, placeholder="…")

"""The posts as an Atom feed. A feed reader runs no script, so each figure becomes a picture."""

import posixpath
import re
import uuid
from collections.abc import Callable, Sequence
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from paramlens.errors import ModelError
from paramlens.hosts.page.images import draw, theme_of
from paramlens.render.markup import Markup, el
from paramlens.render.svg import standalone

from .cache import fingerprint
from .figures.blocks import Block
from .folder.posts import Post
from .folder.site import Site
from .output import Files
from .prose import Prose
from .raster import cached_png
from .templating import Templates

FEED = "feed.xml"
SCRIPTS_AND_STYLES = re.compile(r"(?is)<(script|style)\b.*?</\1>")
ADDRESS = re.compile(r"""(?i)(\s(href|src|srcset|poster)=)("[^"]*"|'[^']*'|[^\s>]+)""")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Entry(NamedTuple):
    post: Post
    id: str
    html: str


def feed_files(site: Site, posts: Sequence[tuple[Post, Prose]], templates: Templates) -> Files:
    """The feed of these posts, which have dates, and its pictures."""
    files: Files = {}
    entries = []
    for post, prose in posts:
        html = prose.html
        for figure, block in prose.figures.items():
            html = html.replace(figure, _still(block, post, files))
        html = _with_addresses(SCRIPTS_AND_STYLES.sub("", html), _resolver(site, post))
        entries.append(Entry(post, _id(site, post.url), html))
    feed = templates.render("feed.xml", id=_id(site, ""), entries=entries)
    return files | {FEED: NOT_IN_XML.sub("", feed)}


def _id(site: Site, url: str) -> str:
    """Atom allows no relative one."""
    if site.base_url:
        return site.base_url + url
    return uuid.uuid5(uuid.NAMESPACE_URL, f"{site.title}/{url}").urn


def _still(block: Block, post: Post, files: Files) -> Markup:
    """Its picture is added to `files`. Its addresses are from the post, like the post's own."""
    try:
        drawing = draw(block.link)
    except ModelError:  # Not every view has an image.
        picture = None
    else:
        png = cached_png(standalone(drawing, theme_of(block.link)))
        files[path := f"assets/figure-{fingerprint(png)}.png"] = png
        picture = el("img", src="../" * post.path.count("/") + path, alt=drawing.alt)
    words = " ".join(filter(None, (block.headline, block.caption)))
    live = el("a", "See the live figure.", href=posixpath.basename(post.url))
    return el("figure", picture, el("figcaption", f"{words} ".lstrip(), live))


def _resolver(site: Site, post: Post) -> Callable[[str], str]:
    """With no base address, a link is made relative to the feed, which lies at the root."""

    def resolve(link: str) -> str:
        try:
            if site.base_url:
                return urljoin(site.base_url + post.url, link)
            if urlsplit(link).scheme or link.startswith("/"):
                return link
            return urljoin(f"/{post.url}", link).removeprefix("/") or "./"
        except ValueError:  # Raw HTML may hold anything.
            return link

    return resolve


def _with_addresses(html: str, resolve: Callable[[str], str]) -> str:
    def attribute(found: re.Match[str]) -> str:
        value = unescape(found[3].strip("\"'")).strip()
        if found[2].lower() == "srcset":
            value = re.sub(r"(^|,\s*)([^\s,]\S*[^\s,])", lambda at: at[1] + resolve(at[2]), value)
        else:
            value = resolve(value)
        return f'{found[1]}"{escape(value)}"'

    return re.sub(r"<[A-Za-z][^<>]*>", lambda tag: ADDRESS.sub(attribute, tag[0]), html)

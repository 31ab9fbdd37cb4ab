"""Which of a site's files are a draft's, and so stay out of the site with it."""

import html
import mimetypes
import posixpath
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from .files import files_under
from .posts import Post
from .site import SETTINGS_FILE, Site
from .text import read_text

MAY_LINK = (".html", ".htm", ".css", ".js", ".mjs", ".svg", ".xml", ".webmanifest")
FOUND_BY_NAME = re.compile(r"favicon|apple-touch-icon|icon-\d|\.well-known/")
"""Browsers and services ask for these with no link to them."""


def files_of_drafts(site: Site, copied: Mapping[str, Path]) -> set[str]:
    """Those of `copied` that a left-out draft has, and that nothing published uses."""
    if not (site.folder and site.left_out):
        return set()
    drafts = [(post, _plain(read_text(post.front.file))) for post in site.left_out]
    posts = [(post, _plain(read_text(post.front.file))) for post in site.posts]
    private = {
        name
        for name in filter(_may_be_private, copied)
        if any(_uses(post, text, name) or _keeps(post, name, site) for post, text in drafts)
        and not any(_uses(post, text, name) for post, text in posts)
    }
    readers = [site.folder / SETTINGS_FILE, *files_under(site.folder / "templates")]
    public = copied.keys() - private
    while public or readers:  # A stylesheet that stays may bring a picture back with it.
        readers += [copied[name] for name in public if name.lower().endswith(MAY_LINK)]
        text = _plain("\n".join(file.read_text("utf-8", "replace") for file in readers))
        public = {name for name in private if _has_path(text, posixpath.basename(name), r"[\w.-]")}
        private, readers = private - public, []
    return private


def _may_be_private(name: str) -> bool:
    """Of static/, only pictures and configs: the rest may be there for its own sake."""
    kind = mimetypes.guess_type(name)[0] or ""
    is_material = kind.startswith("image/") or name.lower().endswith((".json", ".webp", ".avif"))
    return name.startswith("posts/") or (is_material and not FOUND_BY_NAME.match(name))


def _keeps(draft: Post, name: str, site: Site) -> bool:
    """Whether it is named after the draft, or lies in a folder that has only drafts."""
    folders = [posixpath.splitext(draft.path)[0], posixpath.dirname(draft.path)]
    return posixpath.splitext(name)[0] == folders[0] or any(
        folder != "posts"
        and name.startswith(f"{folder}/")
        and not any(post.path.startswith(f"{folder}/") for post in site.posts)
        for folder in folders
    )


def _uses(post: Post, text: str, name: str) -> bool:
    """Anywhere in its source, so that raw HTML, front matter and figures count too."""
    if _plain(posixpath.basename(name)) not in text:
        return False
    start = f"/{posixpath.dirname(post.path)}"
    places = (f"/{name}", f"/static/{name}")
    paths = [*places, *(posixpath.relpath(place, start) for place in places)]
    paths += [name] if "/" in name else []
    # A full address may be this site's: for a published post, that is reason to keep the file.
    in_address = not post.draft and _has_path(text, f"/{name}", "(?!)")
    return in_address or any(_has_path(text, path) for path in paths)


def _has_path(text: str, path: str, not_after: str = r"[\w./-]") -> bool:
    return bool(re.search(rf"(?<!{not_after})(\./)?{re.escape(_plain(path))}(?!\.?[\w-])", text))


def _plain(text: str) -> str:
    unescaped = re.sub(r"\\(?=[_()*\[\]])", "", unquote(html.unescape(text)))
    return unicodedata.normalize("NFC", unescaped).replace("\\", "/")

"""A post's file: its front matter, and the Markdown that follows."""

import datetime
import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote as url_quote

from paramlens.errors import quote

from ..errors import SiteError
from ..file_names import published_name
from .files import files_under, is_markdown
from .table import Table, toml_table, yaml_table
from .text import line_at, read_text

KEYS = ("title", "date", "description", "author", "image", "draft")
FENCES = {"---": yaml_table, "+++": toml_table}
SWITCH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
INDEX = "posts/index.html"


class Post(NamedTuple):
    path: str
    """Of its page, from the site's root."""
    title: str
    date: datetime.date | None
    description: str
    author: str
    draft: bool
    front: Table
    markdown: str
    """With empty lines where the front matter was, so that lines count as in the file."""

    @property
    def url(self) -> str:
        return url_quote(self.path)

    @property
    def is_in_feed(self) -> bool:
        return bool(self.date) and not self.draft

    @property
    def meta(self) -> Mapping[str, Any]:
        return self.front.data


def read_posts(folder: Path) -> list[Post]:
    """From the newest. Those with no date come last."""
    posts: dict[str, Post] = {}
    for file in filter(is_markdown, files_under(folder / "posts")):
        path = page_of(file, folder)
        if path.lower() == INDEX or path.lower() in posts:
            raise SiteError(file, 1, f"Another page is already {path}. Rename this file.")
        posts[path.lower()] = _post(file, path)
    return sorted(posts.values(), key=lambda post: post.date or datetime.date.min, reverse=True)


def page_of(file: Path, folder: Path) -> str:
    return published_name(file, folder).removesuffix(file.suffix) + ".html"


def _post(file: Path, path: str) -> Post:
    front, markdown = _split(read_text(file), file)
    for key in front.data:
        # Other keys are for templates, but a misspelt `draft` would publish one.
        meant = difflib.get_close_matches(key.lower(), KEYS, 1, 0.75)
        if (
            meant
            and meant[0] not in front.data
            and key not in ("data", "authors", "images", "subtitle")
        ):
            raise front.error(key, f"There is no key {quote(key)}. Did you mean {meant[0]}?")
    title = front.text("title")
    heading = re.match(r"(\s*)# +(.+?)[ #]*(?=\n|\Z)", markdown)
    if heading and title in ("", heading[2]):
        title, markdown = heading[2], heading[1] + markdown[heading.end() :]
    if not title:
        raise front.error(
            "title", "A post needs a title: in its front matter, or as a first line of # Title."
        )
    draft = str(front.data.get("draft", False)).lower()
    if draft not in SWITCH:
        raise front.error("draft", f"The draft must be true or false, not {quote(draft)}.")
    description, author = front.text("description"), front.text("author")
    return Post(path, title, _date(front), description, author, SWITCH[draft], front, markdown)


def _split(text: str, file: Path) -> tuple[Table, str]:
    opening = re.match(r"\s*(---|\+\+\+)[ \t]*\n", text)
    if not opening:
        return yaml_table("", file), text
    fence, start = opening[1], opening.end()
    closing = re.compile(rf"^{re.escape(fence)}[ \t]*$", re.MULTILINE).search(text, start)
    if not closing:
        cause = f"The front matter that starts here has no closing {fence}."
        raise SiteError(file, line_at(text, opening.start(1)), cause)

    def in_place(begin: int, end: int) -> str:
        return "\n" * text.count("\n", 0, begin) + text[begin:end]

    return FENCES[fence](in_place(start, closing.start()), file), in_place(closing.end(), len(text))


def _date(front: Table) -> datetime.date | None:
    """From the front matter, or else from a name such as 2025-03-14-pi.md."""
    text = front.text("date")
    found = re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", text or front.file.name)
    if not (text or found):
        return None
    try:
        return datetime.date(*map(int, found.groups() if found else (0, 0, 0)))
    except ValueError:
        written = quote(text or front.file.name)
        raise front.error("date", f"{written} is not a date in the form 2025-03-14.") from None

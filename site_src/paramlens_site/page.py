"""What every template knows about the page that it draws."""

from typing import Any, NamedTuple
from urllib.parse import quote as url_quote

from .templating import Templates


class Page(NamedTuple):
    path: str
    """From the site's root."""
    title: str
    description: str
    image: str = ""
    """For link previews: an address, which may be from the root. The default model's if empty."""
    image_alt: str = ""

    @property
    def url(self) -> str:
        return url_of(self.path)


def url_of(path: str) -> str:
    """What follows the base address. A host serves a folder's index.html under its own name."""
    return url_quote(
        path.removesuffix("index.html") if f"/{path}".endswith("/index.html") else path
    )


def root_from(path: str) -> str:
    """What leads from the page at `path` to the site's root."""
    return "../" * path.count("/")


def render_page(templates: Templates, name: str, page: Page, /, **values: Any) -> dict[str, str]:  # noqa: ANN401
    return {
        page.path: templates.render(name, **{"page": page, "root": root_from(page.path)} | values)
    }

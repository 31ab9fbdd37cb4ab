"""paramlens.toml, and the site that it describes."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote as url_quote

from paramlens.errors import ModelError, quote
from paramlens.sources.presets import Entry, preset

from ..errors import BuildError
from ..site_presets import using_presets
from .own_presets import read_presets
from .posts import INDEX, Post, read_posts
from .table import Table, toml_table
from .text import read_text

SETTINGS_FILE = "paramlens.toml"
FORMAT = 1
"""Raised only when a folder would mean something else. Every earlier format must still be read."""
KEYS = (
    "format",
    "title",
    "description",
    "language",
    "base_url",
    "default_model",
    "home",
    "gallery",
    "single_file",
    "math",
    "trusted_hosts",
    "presets",
    "extra",
)
HOMES = ("visualiser", "posts")
SOURCE_FOLDERS = ("posts", "static", "templates")
ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+])(?::\d+)?(?:/[^?#\\]*)?", re.IGNORECASE)
HOST = re.compile(r"(?:(?:https?|wss?)://)?(?:\*\.)?[\w.-]+(?::\d+)?/?", re.ASCII)


class Site(NamedTuple):
    """As it stands, the visualiser's own."""

    folder: Path | None = None
    title: str = "Paramlens"
    description: str = (
        "Attention is not the model. See how the parameters of GPT-2, today’s open models or your "
        "own config split between embeddings, attention, feed-forward and output head, exact to "
        "the last one."
    )
    language: str = "en"
    base_url: str = ""
    """Ends with a slash, or is empty."""
    default_model: str = "gpt2"
    presets: Mapping[str, Entry] = {}
    posts: Sequence[Post] = ()
    """From the newest."""
    extra: Mapping[str, Any] = {}
    """Whatever the site's own templates want."""
    trusted_hosts: Sequence[str] = ()
    """What the site's own scripts may load and contact, besides the site."""
    left_out: Sequence[Post] = ()
    """The drafts, unless they are among the posts."""
    has_default_model: bool = False
    """Whether the author chose it, so that a figure need not name its model."""
    home: str = "visualiser"
    """What index.html is: one of HOMES."""
    gallery: Sequence[str] | None = None
    """The models that have a page, the site's own among them. None for all."""
    single_file: bool = True
    """Whether there is a paramlens.html."""
    math: bool | None = None
    """Whether dollars in a post hold TeX. None if the author has not said, which means no."""

    @property
    def visualiser(self) -> str:
        """Its page, from the site's root."""
        return "explore.html" if self.home == "posts" else "index.html"

    @property
    def post_list(self) -> str:
        """The page that lists the posts, if there is one."""
        return "index.html" if self.home == "posts" else INDEX if self.posts else ""

    @property
    def has_feed(self) -> bool:
        return any(post.is_in_feed for post in self.posts)

    @property
    def has_model_pages(self) -> bool:
        return self.gallery is None or bool(self.gallery)


def read_site(folder: Path, drafts: bool = False) -> Site:
    folder = site_folder(folder)
    table = read_settings(folder)
    title = table.text("title")
    if not title:
        raise table.error("title", 'The site needs a title: title = "My site".')
    language = table.text("language", "en")
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]+)*", language):
        raise table.error("language", 'The language is a code, such as "en" or "pt-BR".')
    try:
        base_url = checked_address(table.text("base_url"))
    except BuildError as error:
        raise table.error("base_url", str(error)) from None
    presets = own_presets(table)
    with using_presets(presets):
        default = _preset_name(table, "default_model", table.text("default_model", "gpt2"))
        gallery = _gallery(table, list(presets))
    home = table.text("home", HOMES[0]).lower().replace("visualizer", "visualiser")
    if home not in HOMES:
        raise table.error("home", 'A site opens on home = "visualiser", or on home = "posts".')
    written = read_posts(folder)
    return Site(
        folder,
        title,
        table.text("description", Site().description),
        language,
        base_url,
        default,
        presets,
        posts=[post for post in written if drafts or not post.draft],
        extra=table.table("extra").data,
        trusted_hosts=_trusted_hosts(table),
        left_out=[post for post in written if post.draft and not drafts],
        has_default_model="default_model" in table.data,
        home=home,
        gallery=gallery,
        single_file=table.switch("single_file") is not False,
        math=table.switch("math"),
    )


def read_settings(folder: Path) -> Table:
    file = folder / SETTINGS_FILE
    table = toml_table(read_text(file), file)
    _check_format(table)
    table.allow_only(KEYS)
    return table


def own_presets(settings: Table) -> dict[str, Entry]:
    return read_presets(settings.table("presets"), settings.text("title"), KEYS)


def site_folder(path: Path) -> Path:
    """The folder, whether it or its settings file was named."""
    folder = path.parent if path.name == SETTINGS_FILE else path
    if not (folder / SETTINGS_FILE).is_file():
        raise BuildError(f"There is no {folder / SETTINGS_FILE}. Start a site with paramlens new.")
    return folder


def checked_address(text: str) -> str:
    if not text:
        return ""
    if not ADDRESS.fullmatch(text):
        raise BuildError(
            f"The base address must look like https://you.github.io/site/, not {quote(text, 80)}."
        )
    scheme, _, host, path = (text.removesuffix("/index.html").rstrip("/") + "/").split("/", 3)
    return f"{scheme.lower()}//{host}/{url_quote(path, safe='/%@:+,=')}"


def _preset_name(table: Table, key: str, name: str) -> str:
    try:
        return str(preset(name).name)
    except ModelError as error:
        raise table.error(key, str(error)) from None


def _gallery(table: Table, own: list[str]) -> list[str] | None:
    chosen = table.data.get("gallery", True)
    if isinstance(chosen, bool):
        return None if chosen else own
    if not isinstance(chosen, list) or not all(isinstance(name, str) for name in chosen):
        cause = 'The gallery is true, false, or the models to keep: gallery = ["gpt2", "t5-small"].'
        raise table.error("gallery", cause)
    return list(dict.fromkeys([*own, *(_preset_name(table, "gallery", name) for name in chosen)]))


def _trusted_hosts(table: Table) -> list[str]:
    hosts = table.data.get("trusted_hosts", [])
    if not isinstance(hosts, list) or not all(
        isinstance(host, str) and HOST.fullmatch(host) for host in hosts
    ):
        raise table.error(
            "trusted_hosts", 'List hosts with no path: trusted_hosts = ["https://stats.example"].'
        )
    return hosts


def _check_format(table: Table) -> None:
    version = table.data.get("format", 1)
    if type(version) is not int or version < 1:
        raise table.error("format", f"The format is a whole number: format = {FORMAT}.")
    if version > FORMAT:
        raise table.error(
            "format", f"This site needs a newer Paramlens: this one reads up to format {FORMAT}."
        )

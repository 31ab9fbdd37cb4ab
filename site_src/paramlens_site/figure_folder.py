"""One live figure as a folder of its own: an article's figure, alone in a page that is framed."""

import json
import re
from pathlib import Path

from paramlens.features.registry import VIEWS
from paramlens.hosts.page.link import Link
from paramlens.render.markup import Markup, el
from paramlens.render.palette import PALETTE

from . import cache
from .assets import hashed_path
from .bundle import bundle, stylesheets
from .content_policy import with_policy
from .errors import BuildError, Progress
from .figures.blocks import Block
from .figures.content import content_html
from .figures.markup import Setting, figure_html
from .figures.stops import figure_stops
from .html_pages import licences
from .output import Files, write_site
from .packages import fetch_packages
from .runtime.payloads import payload_scripts
from .templating import Templates

PAGE = "index.html"
LICENCES = "licences.txt"
OWN_LICENCE = Path(__file__).parent / "licences/paramlens.txt"
MANIFEST = ".paramlens-figure.json"
"""Not a site's, or writing a figure into a built site would clear the site away."""
MOST_BYTES = 5_950_000
"""Under 6 MB, however a disk rounds each file up."""


def write_figure(out: Path, link: Link, title: str, progress: Progress) -> Files:
    """Raises BuildError if it cannot, and ModelError for an option that the view refuses."""
    block = _block(link)
    try:
        packages, stops = fetch_packages(progress), figure_stops(link)
        payloads = payload_scripts(packages, progress, link.view) if stops.needs_engine else {}
        paths = {name: hashed_path(name, script) for name, script in payloads.items()}
        files: Files = {
            **{paths[name]: script for name, script in payloads.items()},
            LICENCES: licences(packages) if payloads else OWN_LICENCE.read_bytes(),
            "resize.js": bundle(packages, "js/resize.js"),
            PAGE: _page(block, title, packages, paths),
        }
        if (excess := size_of(files) - MOST_BYTES) > 0:
            progress("Leaving the controls with the most stops to the engine, to stay under 6 MB")
            files[PAGE] = _page(block, title, packages, paths, len(stops.packed) - excess)
        write_site(out, files, MANIFEST)
        cache.prune()
    except OSError as error:
        raise BuildError(f"Could not read or write a file: {error}") from None
    return files


def size_of(files: Files) -> int:
    return sum(len(c.encode() if isinstance(c, str) else c) for c in files.values())


def _page(
    block: Block,
    title: str,
    packages: Path,
    payload_paths: dict[str, str],
    most_stop_bytes: int | None = None,
) -> str:
    link = block.link
    setting = Setting("", LICENCES, "", link.theme, isolated=False, stylesheet="")
    styles = (path.read_text("utf-8") for path in stylesheets(VIEWS[link.view]))
    script = bundle(packages, "js/figure-folder.js")
    page = Templates(None, palette=PALETTE).render(
        "figure-folder.html",
        link=link,
        title=title,
        figure=figure_html(block, setting, most_stop_bytes),
        styles=bundle(packages, "css/figure-folder.css") + " ".join("".join(styles).split()),
        frame_script=bundle(packages, "js/frame.js"),
        script=f"const payloadPaths={json.dumps(payload_paths)};{script}",
    )
    return with_policy(page)


def _block(link: Link) -> Block:
    """It has the page to itself, so it takes the names that a page's own figure has."""
    html = re.sub(r' data-setting="(\w+)"', r'\g<0> name="\1"', content_html(link))
    slot = ' data-slot="total"'
    if slot not in html:
        html += str(el("span", data_slot="total", hidden=True))
    html = html.replace(slot, f'{slot} data-total="{link.model.inventory.total}"')
    return Block(link, Markup(html), "", "", "Paramlens: licences", True, "", {}, [])

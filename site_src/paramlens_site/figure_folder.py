"""One live figure as a folder of its own: an article's figure, alone in a page that is framed."""

import json
import re
from pathlib import Path

from paramlens.features.registry import VIEWS
from paramlens.hosts.page.link import Link
from paramlens.render.markup import Markup, el, join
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


def write_figure(out: Path, link: Link, title: str, progress: Progress) -> Files:
    """Raises BuildError if it cannot, and ModelError for an option that the view refuses."""
    figure = _figure(link)
    try:
        packages = fetch_packages(progress)
        needs_engine = figure_stops(link).needs_engine
        payloads = payload_scripts(packages, progress, link.view) if needs_engine else {}
        paths = {name: hashed_path(name, script) for name, script in payloads.items()}
        own_styles = (path.read_text("utf-8") for path in stylesheets(VIEWS[link.view]))
        page = Templates(None, palette=PALETTE).render(
            "figure-folder.html",
            link=link,
            title=title,
            figure=figure,
            styles=" ".join("".join(own_styles).split()),
            shared_styles=bundle(packages, "css/figure-folder.css"),
            frame_script=bundle(packages, "js/frame.js"),
            script=f"const payloadPaths={json.dumps(paths)};"
            + bundle(packages, "js/figure-folder.js"),
        )
        files: Files = {
            **{paths[name]: script for name, script in payloads.items()},
            LICENCES: licences(packages) if needs_engine else OWN_LICENCE.read_bytes(),
            "resize.js": bundle(packages, "js/resize.js"),
            PAGE: with_policy(page),
        }
        write_site(out, files, MANIFEST)
        cache.prune()
    except OSError as error:
        raise BuildError(f"Could not read or write a file: {error}") from None
    return files


def _figure(link: Link) -> str:
    """It has the page to itself, so it takes the names that a page's own figure has."""
    html = re.sub(r' data-setting="(\w+)"', r'\g<0> name="\1"', content_html(link))
    slot = ' data-slot="total"'
    if slot not in html:
        html = join(Markup(html), el("span", data_slot="total", hidden=True))
    html = Markup(str(html).replace(slot, f'{slot} data-total="{link.model.inventory.total}"'))
    block = Block(link, html, "", "", "Made with Paramlens", True, "", {}, [])
    return figure_html(block, Setting("", LICENCES, "", link.theme, isolated=False, stylesheet=""))

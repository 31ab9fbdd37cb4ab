"""The build, from top to bottom."""

from pathlib import Path

from .assets import site_assets
from .errors import BuildError, Progress
from .html_pages import render_pages
from .output import write_site
from .packages import fetch_packages


def build_site(out: Path, progress: Progress = lambda step: None) -> None:
    """Build the visualiser into `out`. Raises BuildError if it cannot."""
    try:
        packages = fetch_packages(progress)
        assets = site_assets(packages, progress)
        progress("Drawing the pages")
        pages = render_pages(packages, assets.payloads, assets.paths)
        # .nojekyll makes GitHub Pages serve a branch as it is.
        write_site(out, assets.files | pages | {".nojekyll": ""})
    except OSError as error:
        raise BuildError(f"The build could not read or write a file: {error}") from None

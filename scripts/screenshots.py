"""Photograph every view, wide and narrow, light and dark, and renew the README's picture.

Name some views to take only those. Where ImageMagick is installed, it lays out contact sheets.
"""

import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from . import DIST, ROOT
from .chromium import launched
from .serving import files_in, serving
from .views import VIEWS, WHOLE_PAGE, build_sample_site

FOLDER = ROOT / "test-results/screenshots"
SCREENS = {1280: 720, 375: 667}
THEMES = ("light", "dark")
ACROSS = {1280: 2, 375: 6}
"""How many views stand side by side on a contact sheet, which has two rows."""
HIDE_OTHER_SECTIONS = """(part) => {
  if (!part.matches("[data-place] > *, [data-tab] > *")) return false;
  document.querySelector(".dock").style.display = "none";
  for (const other of part.parentElement.children) if (other !== part) other.style.display = "none";
  part.parentElement.style.paddingBlock = "1rem";
  return true;
}"""


def main(names: list[str]) -> None:
    if unknown := set(names) - set(VIEWS):
        sys.exit(f"No view is called {', '.join(unknown)}. There are: {', '.join(VIEWS)}")
    with TemporaryDirectory() as folder, launched() as browser:
        build_sample_site(Path(folder))
        with serving(files_in(Path(folder), "/")) as server:
            for name in names or VIEWS:
                photograph(browser, name, f"{server.address}/")
        if not names:
            page = browser.new_page(viewport={"width": 1280, "height": SCREENS[1280]})
            WHOLE_PAGE.open(page, f"{DIST.as_uri()}/")
            page.screenshot(path=ROOT / "docs/screenshot.png")
    if shutil.which("montage"):
        make_contact_sheets(names or list(VIEWS))
    print(f"Screenshots are in {FOLDER}")


def photograph(browser: Browser, name: str, site: str) -> None:
    page = browser.new_page(reduced_motion="reduce", bypass_csp=True)
    view = VIEWS[name]
    part = view.open(page, site)
    alone = part.evaluate(HIDE_OTHER_SECTIONS)
    for width, height in SCREENS.items():
        page.set_viewport_size({"width": width, "height": height})
        view.settle(page)
        for theme in THEMES:
            page.emulate_media(color_scheme="dark" if theme == "dark" else "light")
            path = FOLDER / f"{name}-{width}-{theme}.png"
            (part.locator("..") if alone else part).screenshot(path=path)
    page.close()


def make_contact_sheets(names: list[str]) -> None:
    for old in FOLDER.glob("sheet-*.png"):
        old.unlink()
    for (width, across), theme in product(ACROSS.items(), THEMES):
        # Only the top of a long page, so that it does not dwarf its neighbours.
        tops = [f"{FOLDER}/{name}-{width}-{theme}.png[{width}x1300+0+0]" for name in names]
        layout = ["-tile", f"{across}x2", "-geometry", "+16+16", "-gravity", "north"]
        sheets = FOLDER / f"sheet-{width}-{theme}-%d.png"
        subprocess.run(["montage", *tops, "+repage", "-background", "gray", *layout, sheets])


if __name__ == "__main__":
    main(sys.argv[1:])

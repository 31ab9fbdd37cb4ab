"""Photograph the built pages at two widths in both themes, and renew the README's picture."""

from itertools import product

from . import DIST, ROOT
from .chromium import launched

FOLDER = ROOT / "test-results/screenshots"
SCREENS = ((1280, 720), (375, 667))
STATES = {
    "default": "index.html",
    "untied": "index.html#model=gpt2&tied=0",
    "custom": "index.html#model=gpt2&vocab=262144&width=256&layers=4&heads=4&norm=rms",
    "experts": "index.html#model=gpt-oss-20b",
    "hybrid": "index.html#model=qwen3.5-0.8b&tied=0",
    "refused": "index.html#model=gpt2-xl&width=770&colour=red",
    "embed": "embed.html",
}


def main() -> None:
    with launched() as browser:
        for (name, address), (width, height), dark in product(
            STATES.items(), SCREENS, (False, True)
        ):
            page = browser.new_page(
                viewport={"width": width, "height": height},
                color_scheme="dark" if dark else "light",
                reduced_motion="reduce",
                device_scale_factor=2 if width < height else 1,
            )
            page.goto(f"{DIST.as_uri()}/{address}")
            page.wait_for_selector("html:not([data-figure=blank])")
            page.wait_for_selector("section:not([hidden]) > [aria-busy=true]", state="detached")
            stem = f"{name}-{width}-{'dark' if dark else 'light'}"
            page.screenshot(path=FOLDER / f"{stem}.png")
            page.screenshot(path=FOLDER / f"{stem}-whole.png", full_page=True)
            if stem == "default-1280-light":
                page.screenshot(path=ROOT / "docs/screenshot.png")
            page.close()
    print(f"Screenshots are in {FOLDER}")


if __name__ == "__main__":
    main()

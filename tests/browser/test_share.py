import re
import struct

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.images import svg_of
from paramlens.hosts.page.link import Link
from paramlens.hosts.page.panels import PANELS
from paramlens.hosts.page.share import share
from paramlens.hosts.page.snippet import ANY_SITE, frame_height

SAVED = re.compile(r"(?<=saved=1\.)[\w=-]+")
"""The browser's zlib may pack the same figure differently."""


def opened(visitor, view, meanwhile=lambda: None):
    if view != "bar" and PANELS[view].section != "explore":
        visitor.locator("html[data-at]").wait_for()
        visitor.go(PANELS[view].section, view)
    visitor.locator(f"[data-shares={view}]").click()
    meanwhile()
    dialog = visitor.locator("dialog[open]")
    expect(dialog).to_have_attribute("aria-busy", "false")
    return dialog


def copied(dialog, label):
    dialog.get_by_role("button", name=label).click()
    expect(dialog.get_by_role("button", name="Copied").last).to_be_visible()
    return dialog.page.evaluate("navigator.clipboard.readText()")


def downloaded(dialog, label):
    with dialog.page.expect_download() as download:
        dialog.get_by_role("button", name=label).click()
    return download.value.path().read_bytes()


def test_a_view_goes_out_as_a_link_an_image_and_alt_text(visitor):
    visitor.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    release_the_engine = visitor.hold_the_engine()
    link = f"{visitor.site}#layers=6&sweep.key=width&design.budget=1B"
    visitor.page.goto(link, wait_until="domcontentloaded")
    dialog = opened(visitor, "sweep", meanwhile=release_the_engine)
    link = f"{visitor.site}#model=gpt2&layers=6&view=sweep&sweep.key=width"
    assert copied(dialog, "Copy link") == link
    svg = svg_of({"layers": "6", "view": "sweep", "sweep.key": "width"})
    assert downloaded(dialog, "Download SVG").decode() == svg
    assert struct.unpack(">I", downloaded(dialog, "Download PNG")[16:20]) == (1600,)
    assert "width" in copied(dialog, "Copy alt text").lower()


def test_the_snippet_comes_first_and_is_never_the_last_models(visitor, page):
    visitor.open("#model=gpt-oss-20b&layers=5")
    dialog = opened(visitor, "bar")
    expected = share({"model": "gpt-oss-20b", "layers": "5", "theme": "page"})["snippet"]
    first = dialog.locator("[data-takeaway] pre").first
    assert SAVED.sub("", first.inner_text()) == SAVED.sub("", expected).replace(
        ANY_SITE, visitor.site
    )
    dialog.get_by_text("Preview").click()
    expect(dialog.frame_locator("iframe").locator("html")).to_have_attribute("data-figure", "saved")
    page.keyboard.press("Escape")
    visitor.follow("model=gpt2-xl")
    visitor.sees("gpt2-xl")
    at_once = """(button) => (button.click(), [...document.querySelectorAll(
      "[data-share=link], [data-share=snippet]")].map((text) => text.textContent))"""
    assert visitor.locator("[data-shares=bar]").evaluate(at_once) == ["", ""]
    expect(dialog.locator("[data-share=link]")).to_have_text(f"{visitor.site}#model=gpt2-xl")
    dialog.get_by_label("Call the model").fill("Big Bird")
    expect(dialog.locator("[data-share=alt]")).to_contain_text("parameters in Big Bird")


@pytest.mark.full
def test_the_page_in_one_file_gives_the_same_height(visitor):
    visitor.open("paramlens.html")
    height = frame_height(Link.of({"view": "picture"}))
    expect(opened(visitor, "picture").locator("[data-share=snippet]")).to_contain_text(
        f'height="{height}"'
    )


@pytest.mark.full
def test_from_a_file_it_asks_where_the_site_will_be(visitor, dist):
    visitor.page.goto((dist / "index.html").as_uri())
    dialog = opened(visitor, "bar")
    snippet, site = dialog.locator("[data-share=snippet]"), dialog.locator("[data-share=site]")
    for local in ("", dist.as_uri(), str(dist), "C:\\site", "javascript:alert(1)"):
        site.fill(local)
        expect(dialog).to_contain_text("Say where the site will be hosted")
        expect(snippet).to_be_empty()
    site.fill('me.github.io/a"><b>/index.html#x')
    expect(snippet).to_contain_text(
        'src="https://me.github.io/a%22%3E%3Cb%3E/embed.html#model=gpt2&amp;theme=page"'
    )
    expect(snippet).to_contain_text(
        '<script src="https://me.github.io/a%22%3E%3Cb%3E/resize.js" defer></script>'
    )


@pytest.mark.full
def test_the_preview_works_from_a_file(page, dist):
    page.goto((dist / "index.html").as_uri() + "#model=gpt2&layers=6")
    page.get_by_role("button", name="Share", exact=True).first.click()
    page.get_by_text("Preview", exact=True).click()
    frame = page.frame_locator("[data-share=preview] iframe")
    expect(frame.locator("[data-total]")).to_have_attribute("data-total", "81912576")

import struct

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.images import WITH_AN_IMAGE, svg_of
from paramlens.hosts.page.panels import PANELS
from scripts.serving import serving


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


@pytest.mark.parametrize(
    "view", ["bar", *(pytest.param(view, marks=pytest.mark.full) for view in WITH_AN_IMAGE[1:])]
)
def test_the_snippet_fits_every_column_and_loads_no_runtime(visitor, page, view):
    visitor.open("#model=gpt-oss-20b&layers=5")
    snippet = opened(visitor, view).locator("[data-share=snippet]").inner_text()
    with serving({"/post.html": f"<!doctype html><body style=margin:0>{snippet}".encode()}) as blog:
        page.goto(f"{blog.address}/post.html")
        embed = page.frame_locator("iframe").locator
        expect(embed("html")).to_have_attribute("data-figure", "saved")
        for width in range(320, 801, 40):
            page.set_viewport_size({"width": width, "height": 1600})
            expect(embed("html")).to_have_js_property("scrollWidth", width)
            height = int(page.locator("iframe").get_attribute("height"))
            expect(embed("html")).to_have_js_property("scrollHeight", height)
        expect(embed("html")).to_have_attribute("data-engine", "idle")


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
        'src="https://me.github.io/a%22%3E%3Cb%3E/embed.html#model=gpt2"'
    )
    expect(dialog.locator("[data-share=resize]")).to_have_text(
        '<script src="https://me.github.io/a%22%3E%3Cb%3E/resize.js" defer=""></script>'
    )

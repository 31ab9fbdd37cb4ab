"""A site that opens on its posts, and leaves the gallery's pages out."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from paramlens_site.build import build_site
from paramlens_site.new_site import new_site
from scripts.serving import files_in, serving
from tests.site.test_site_folder import BASE, check_links, meta

from .visitor import Visitor

pytestmark = pytest.mark.full
POST = "posts/small-models.html"
LEAST_CONTRAST = """() => {
  const pen = document.createElement("canvas").getContext("2d");
  const luminance = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data]
      .map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const wash = luminance(getComputedStyle(document.querySelector("pre")).backgroundColor);
  const spans = [...document.querySelectorAll("pre span")];
  const inks = [...new Set(spans.map((span) => luminance(getComputedStyle(span).color)))];
  return [inks.length, Math.min(...inks.map((ink) => Math.max(ink / wash, wash / ink)))];
}"""


@pytest.fixture(scope="module")
def blog(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blog")
    new_site(folder, "Blog", BASE)
    settings = folder / "paramlens.toml"
    text = settings.read_text().replace('home = "visualiser"', 'home = "posts"')
    settings.write_text(re.sub("(gallery|single_file) = true", r"\1 = false", text))
    build_site(folder / "dist", folder=folder)
    return folder / "dist"


def test_what_is_left_out_is_not_linked_to(blog):
    built = {name: raw.decode(errors="replace") for name, raw in files_in(blog, "").items()}
    check_links(built)
    own = [f"models/{name}.html" for name in ("my-tiny-gpt", "my-llama")]
    listed = [
        url[0].text.removeprefix(BASE) for url in ElementTree.fromstring(built["sitemap.xml"])
    ]
    assert listed == ["", "explore.html", "learn.html", POST, "models/", *own]
    assert not {"models/gpt2.html", "models/t5-small.png", "paramlens.html"} & built.keys()
    assert not [name for name in built if "t5-small" in name]
    assert sum(file.stat().st_size for file in blog.rglob("*") if file.is_file()) < 8_000_000
    for name in ("index.html", "explore.html", POST, *own):
        assert meta(built[name], "og:image").removeprefix(BASE) in built
    assert meta(built["posts/index.html"], "og:url") == meta(built["index.html"], "og:url") == BASE
    for name in (POST, "learn.html", "embed.html", *own):
        assert "explore.html" in built[name]
        assert not re.search(r'href="(\.\./)?index\.html#\w+=', built[name])


def test_an_earlier_link_still_opens_its_model_and_share_gives_the_new_one(blog, page):
    visitor = Visitor(page, blog.as_uri() + "/")
    missing = []
    page.on("requestfailed", lambda request: missing.append(request.url))
    page.goto(visitor.site + "index.html#top")
    expect(page.get_by_role("link", name="Small models are mostly vocabulary")).to_be_visible()
    page.goto(visitor.site + "index.html#model=llama-3-8b")
    visitor.sees("llama-3-8b")
    assert "explore.html#model=llama-3-8b" in page.url
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.locator("[data-share=link]")).to_have_text(BASE + "explore.html#model=llama-3-8b")
    page.goto(visitor.site + "embed.html#model=t5-small&view=picture")
    expect(page.locator("[data-panel=picture] svg").first).to_be_visible()
    assert [url for url in missing if "/assets/models-" in url] == []


def test_an_earlier_link_and_a_models_page_work_offline(blog, browser):
    with browser.new_context() as context:
        page = context.new_page()
        with serving(files_in(blog, "/lab/")) as server:
            visitor = Visitor(page, server.address + "/lab/")
            visitor.open("explore.html")
            page.evaluate("navigator.serviceWorker.ready.then(() => {})")
            page.goto(visitor.site + "models/my-llama.html")
        context.set_offline(True)
        page.reload()
        expect(page.locator(".live")).to_have_css("border-top-width", "1px")
        expect(page.locator("body")).to_have_css("display", "grid")
        page.goto(visitor.site + "#model=gpt2&tied=0", wait_until="commit")
        visitor.sees("gpt2", tied=0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_code_is_readable_and_nothing_widens_a_phone(blog, page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 320, "height": 700})
    page.goto((blog / POST).as_uri())
    colours, contrast = page.evaluate(LEAST_CONTRAST)
    assert colours == 6
    assert contrast >= 4.5
    assert page.evaluate("document.documentElement.scrollWidth") == 320

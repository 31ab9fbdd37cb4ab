"""Users' text stays text and, should that ever fail, the policy keeps it from running."""

from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.panels import PANELS
from paramlens.sources.links import to_link
from paramlens.sources.locate import load
from tests.checkpoints.files import llama, write_safetensors

MARKUP = "\"'><img src=x onerror=self.ran=1 id=planted>"


def test_every_page_has_a_policy_before_its_first_script(dist):
    pages = {file.name: file.read_text(encoding="utf-8") for file in dist.rglob("*.html")}
    assert {"index.html", "embed.html", "paramlens.html", "404.html", "gpt2.html"} <= pages.keys()
    for name, page in pages.items():
        head = page.partition("<script")[0]
        policy = head.partition('"Content-Security-Policy" content="')[2].partition('"')[0]
        scripts = policy.partition("script-src")[2].partition(";")[0].split()
        assert scripts, name
        assert not {"'unsafe-inline'", "'unsafe-eval'", "https:", "data:", "*"} & {*scripts}, name


@pytest.mark.parametrize("name", ["", "embed.html", "models/gpt2.html"])
def test_markup_that_got_into_a_page_would_not_run(page, site, name):
    page.goto(site + name)
    blocked = page.evaluate(
        """(markup) => new Promise((resolve) => {
            addEventListener("securitypolicyviolation", (e) => resolve(e.effectiveDirective));
            document.body.insertAdjacentHTML("beforeend", markup);
        })""",
        MARKUP,
    )
    assert blocked == "script-src-attr"
    assert page.evaluate("self.ran") is None


def test_names_from_a_file_stay_text_in_every_panel_and_image(visitor, page, tmp_path):
    tensors = llama() | {MARKUP: ("F16", 300, 400), "=1+1": ("F16", 2)}
    path = write_safetensors(tmp_path / "<b id=planted>" / "model.safetensors", tensors)
    visitor.open(f"#{to_link(load(path.parent))}")
    visitor.sees(path.parent)
    for part in visitor.locator("tr.part button").all():
        part.click()
    expect(visitor.locator("[data-table]")).to_contain_text("<img src=x")
    for name in PANELS:
        visitor.panel(name)
    visitor.panel("picture")
    visitor.locator("[data-shares=picture]").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download SVG").click()
    drawing = ElementTree.parse(download.value.path())
    assert not [element for element in drawing.iter() if element.get("id") == "planted"]
    expect(visitor.locator("#planted")).to_have_count(0)


@pytest.mark.full
def test_markup_in_any_option_of_a_link_stays_text(visitor):
    visitor.open()
    for name in set(PANELS) - {"checkpoint"}:
        visitor.panel(name)
    keys = visitor.locator("[data-panel] [data-option]").evaluate_all(
        "(controls) => controls.map((control) => control.dataset.option)"
    )
    assert len(set(keys)) > 10
    visitor.follow(urlencode(dict.fromkeys(keys, MARKUP) | {"layers": 3}))
    visitor.sees("gpt2", layers=3)
    for name in set(PANELS) - {"checkpoint"}:
        visitor.panel(name)
    expect(visitor.locator("[data-panel] [role=alert]").first).to_contain_text("<img")
    expect(visitor.locator("#planted")).to_have_count(0)

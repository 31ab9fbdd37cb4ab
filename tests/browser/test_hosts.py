"""Each page, engine included, in each place that people put it."""

import shutil

import pytest
from playwright.sync_api import expect

from scripts.serving import serving

from .visitor import Visitor

PAGES = ("index.html", "paramlens.html", "embed.html")


def each_page(*quick):
    """The plain run tries only the pages that are usually put there."""
    cases = [pytest.param(name, marks=() if name in quick else pytest.mark.full) for name in PAGES]
    return pytest.mark.parametrize("name", cases)


def types_and_sees_pythons_answer(visitor):
    visitor.sees_total(124_439_808)
    visitor.field("vocab").fill("256k")
    visitor.sees_total(282_450_432)
    visitor.sees_engine("ready")


@each_page("index.html")
def test_hosted_under_a_sub_path_with_no_request_elsewhere(visitor, name):
    requests = []
    visitor.page.context.on("request", lambda request: requests.append(request.url))
    visitor.open(name)
    types_and_sees_pythons_answer(visitor)
    assert [url for url in requests if not url.startswith((visitor.site, "blob:"))] == []


@each_page("index.html", "paramlens.html")
def test_from_a_file_with_the_network_off(visitor, dist, name, tmp_path):
    path = dist / name
    if name == "paramlens.html":
        path = shutil.copyfile(path, tmp_path / "mailed alone.html")
    visitor.page.context.set_offline(True)
    visitor.page.goto(path.as_uri())
    types_and_sees_pythons_answer(visitor)
    visitor.page.reload()
    visitor.sees_total(282_450_432)


@each_page("embed.html")
def test_in_a_sandboxed_frame_on_another_origin(visitor, page, site, name):
    post = f'<iframe sandbox="allow-scripts" src="{site}{name}" width=700 height=600></iframe>'
    with serving({"/post.html": post.encode()}) as blog:
        page.goto(f"{blog.address}/post.html")
        entries = page.evaluate("history.length")
        types_and_sees_pythons_answer(Visitor(page, site, page.frame_locator("iframe")))
        assert page.evaluate("history.length") == entries


def test_an_embed_loads_no_runtime_for_its_presets(visitor):
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    visitor.open("embed.html#model=gpt2-large")
    visitor.field("tied").click()
    visitor.sees("gpt2-large", tied=0)
    visitor.sees_engine("idle")
    assert len(requests) == 1


def test_an_embed_of_custom_settings_starts_the_engine_untouched(visitor):
    visitor.open("embed.html#model=gpt2&layers=3")
    visitor.sees("gpt2", layers=3)
    expect(visitor.locator("footer a")).to_have_attribute(
        "href", f"{visitor.site}index.html#model=gpt2&layers=3"
    )


@each_page(*PAGES)
def test_the_first_figure_shows_without_javascript(new_context, site, name):
    page = new_context(java_script_enabled=False).new_page()
    page.goto(site + name)
    expect(page.locator("[data-total]")).to_have_text("124,439,808")
    expect(page.locator(".figure .strip [data-part=ffn]")).to_be_visible()

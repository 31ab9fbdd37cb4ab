"""The service worker: one visit is enough, and a deployment is used whole or not at all."""

import re

import pytest
from playwright.sync_api import expect

from paramlens_site.build import build_site
from scripts.serving import files_in, serving

from .visitor import Visitor

ROOT = "/a%20project/"
KEPT = """async () => {
    const names = await caches.keys();
    const pages = names.map(async (name) => (await caches.open(name)).match("index.html"));
    return Promise.all((await Promise.all(pages)).map((page) => page?.text() ?? ""));
}"""


@pytest.fixture
def host(dist):
    with serving(files_in(dist, ROOT)) as server:
        server.max_age = 0  # So that the HTTP cache cannot stand in for the service worker.
        yield server


@pytest.fixture
def visitor(browser, host):
    with browser.new_context() as context:
        yield Visitor(context.new_page(), host.address + ROOT)


@pytest.fixture(scope="module")
def next_deployment(tmp_path_factory):
    """Its default model differs, and so do its pages, their script and the Python library."""
    folder = tmp_path_factory.mktemp("next")
    (folder / "paramlens.toml").write_text('title = "Second"\ndefault_model = "gpt2-xl"')
    build_site(folder / "out", folder=folder)
    return files_in(folder / "out", ROOT)


def until(page, expression, holds=bool):
    for _ in range(600):
        if holds(page.evaluate(expression)):
            return
        page.wait_for_timeout(100)
    pytest.fail(f"Never came true: {expression}")


def visit_once(visitor):
    visitor.open()
    until(visitor.page, "Boolean(navigator.serviceWorker.controller)")


def reopen(visitor, address=""):
    visitor.page.goto("about:blank")
    visitor.open(address)


def test_one_visit_is_enough(visitor, host):
    visit_once(visitor)
    visitor.open("models/gpt2-xl.html")
    host.reachable = False
    reopen(visitor, "?from=app#model=llama-3-8b")
    visitor.sees("llama-3-8b")
    visitor.field("layers").fill("3")
    visitor.sees("llama-3-8b", layers=3)
    expect(visitor.panel("costs")).to_contain_text("Adam")
    reopen(visitor, "models/gpt2-xl.html")
    expect(visitor.locator("h1").first).to_contain_text("GPT-2 XL")
    reopen(visitor, "models/gpt2-large.html")
    expect(visitor.locator("h1")).to_have_text("You are offline")
    visitor.locator("main a").click()
    visitor.sees("gpt2")


@pytest.mark.full
def test_a_page_that_was_read_first_is_there_offline_and_when_the_host_fails(visitor, host):
    visitor.open("models/gpt2-xl.html")
    visit_once(visitor)
    host.reachable = False
    reopen(visitor, "models/gpt2-xl.html")
    expect(visitor.locator("h1").first).to_contain_text("GPT-2 XL")
    host.reachable, host.failure = True, 503
    reopen(visitor, "#model=gpt2-large")
    visitor.sees("gpt2-large")


@pytest.mark.full
def test_a_new_deployment_replaces_the_old_one(visitor, host, next_deployment):
    visit_once(visitor)
    visitor.open("models/gpt2-large.html")
    old = {path for path in host.files if path not in next_deployment}
    assert any("library-" in path for path in old)
    host.files = next_deployment
    asked = []
    visitor.page.on("request", lambda request: asked.append(request.url[len(host.address) :]))
    reopen(visitor)
    visitor.sees("gpt2-xl")
    until(visitor.page, KEPT, lambda pages: len(pages) == 1 and "Second" in pages[0])
    host.reachable = False
    reopen(visitor, "#layers=3")
    visitor.sees("gpt2-xl", layers=3)
    assert not old & set(asked)
    assert visitor.page.evaluate("caches.match('models/gpt2-large.html').then(Boolean)")


@pytest.mark.full
def test_a_tab_that_is_open_keeps_its_own_files(visitor, host, next_deployment):
    visit_once(visitor)
    visitor.open("embed.html")
    host.files = next_deployment
    other = Visitor(visitor.page.context.new_page(), visitor.site)
    other.open()
    until(other.page, KEPT, lambda pages: any("Second" in page for page in pages))
    visitor.field("layers").fill("3")
    visitor.sees("gpt2", layers=3)


@pytest.mark.parametrize("late", [r"index\.html$", "library-"])
@pytest.mark.full
def test_a_deployment_that_is_half_there_is_not_kept(visitor, host, next_deployment, late):
    visit_once(visitor)
    wrong = host.files[ROOT + "index.html"]
    host.files = {
        path: wrong if re.search(late, path) else c for path, c in next_deployment.items()
    }
    outcome = visitor.page.evaluate(
        """async () => {
            const { installing } = await (await navigator.serviceWorker.ready).update();
            await new Promise((resolve) => installing.addEventListener("statechange", resolve));
            return installing.state;
        }"""
    )
    assert outcome == "redundant"
    host.reachable = False
    reopen(visitor, "#layers=3")
    visitor.sees("gpt2", layers=3)


def test_the_site_can_be_installed(browser_type, browser_type_launch_args, host, tmp_path):
    # Chromium installs nothing from a private window, which every other test uses.
    with browser_type.launch_persistent_context(tmp_path, **browser_type_launch_args) as context:
        page = context.new_page()
        page.goto(host.address + ROOT)
        tools = context.new_cdp_session(page)
        assert tools.send("Page.getAppManifest")["errors"] == []
        assert tools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []


def test_an_embed_installs_nothing(visitor):
    visitor.open("embed.html#layers=3")
    visitor.sees("gpt2", layers=3)
    visitor.page.wait_for_timeout(1500)
    assert visitor.page.evaluate("navigator.serviceWorker.getRegistrations()") == []

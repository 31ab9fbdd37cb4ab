"""Each fault ends with the right figure, or with a message and a retry that loses nothing."""

import base64
import gzip
import re

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.view import view
from paramlens.sources.presets import preset
from scripts.serving import files_in, serving

from .visitor import Visitor

SHORTEST_CONTEXT = view(preset("gpt2"))["fields"]["context"]["stops"].split()[0]


@pytest.fixture
def host(dist):
    with serving(files_in(dist, "/")) as server:
        yield server


def asset(host, name):
    (path,) = (path for path in host.files if re.match(rf"/assets/{name}-.*\.js", path))
    return path


def holding(name, content):
    packed = base64.b64encode(gzip.compress(content)).decode()
    return f'(self.paramlensPayloads||={{}}).{name}="{packed}"'.encode()


def with_a_changed_letter(script):
    middle = len(script) // 2
    return script[:middle] + (b"B" if script[middle] == 65 else b"A") + script[middle + 1 :]


def damage(host, name, fault):
    """Returns the function that repairs it."""
    path = asset(host, name)
    whole = host.files.pop(path)
    if fault == "cut off":
        host.cut_off.add(path)
    contents = {
        "cut off": whole,
        "half a file": whole[: len(whole) // 2],
        "corrupt": with_a_changed_letter(whole),
        "another file": holding(name, b"something else"),
    }
    if fault != "missing":
        host.files[path] = contents[fault]

    def repair():
        host.files[path] = whole
        host.cut_off.clear()

    return repair


def try_again(visitor):
    visitor.page.get_by_role("button", name="Try again").click()


QUICK = [("wasm", "missing"), ("library", "another file")]
FAULTS = [
    pytest.param(name, fault, marks=[] if (name, fault) in QUICK else [pytest.mark.full])
    for name in ("wasm", "library", "worker")
    for fault in ("missing", "corrupt", "cut off", "half a file", "another file")
]


@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_without_the_engine_the_page_says_so_and_presets_work(page, host, name, fault):
    visitor = Visitor(page, host.address + "/")
    repair = damage(host, name, fault)
    visitor.open()
    visitor.sees_engine("failed")
    expect(visitor.alert).to_contain_text("The Python engine is not running (")
    visitor.choose("Llama 3 8B")
    visitor.sees_total(8_030_261_248)
    visitor.choose("gpt2-xl")
    visitor.sees("gpt2-xl")
    visitor.field("vocab").fill("1000")
    expect(visitor.locator(".figure .badge")).to_have_text("Last valid figure")
    visitor.field("tied").click()
    visitor.sees("gpt2-xl", tied=0)

    visitor.field("layers").fill("2")
    repair()  # The damaged copy is still fresh in the HTTP cache.
    try_again(visitor)
    visitor.sees("gpt2-xl", tied=0, layers=2)
    expect(visitor.alert).to_have_count(0)


@pytest.mark.parametrize("fault", ["missing", "corrupt"])
@pytest.mark.full
def test_the_panels_modules_fail_to_arrive(page, host, fault):
    visitor = Visitor(page, host.address + "/")
    repair = damage(host, "late", fault)
    visitor.open("#layers=3&view=costs")
    visitor.sees_engine("failed")
    visitor.sees("gpt2", layers=3)
    repair()
    try_again(visitor)
    expect(visitor.panel("costs")).to_contain_text("Adam")


@pytest.mark.full
def test_the_pages_own_script_fails_to_arrive(page, host):
    visitor = Visitor(page, host.address + "/")
    repair = damage(host, "page", "cut off")
    visitor.open()
    expect(visitor.alert).to_contain_text("script did not arrive")
    visitor.sees("gpt2")
    visitor.pick("gpt2-xl")
    visitor.pick("gpt2-large")
    visitor.field("tied").click()
    visitor.field("layers").fill("2")
    visitor.slider("context").press("Home")
    repair()
    try_again(visitor)
    visitor.sees("gpt2-large", tied=0, layers=2, context=SHORTEST_CONTEXT)
    expect(visitor.alert).to_have_count(0)


@pytest.mark.full
def test_a_download_that_stalls_is_given_up(visitor, page):
    page.clock.install()
    visitor.hold_the_engine()
    page.goto(visitor.site + "#layers=3", wait_until="domcontentloaded")
    visitor.sees_engine("loading")
    for _ in range(2):
        page.clock.fast_forward("01:01")
    expect(visitor.alert).to_contain_text("its download stalled")
    try_again(visitor)
    visitor.sees("gpt2", layers=3)


@pytest.mark.parametrize(
    "death", [pytest.param("close()", marks=pytest.mark.full), "throw new Error('out of memory')"]
)
def test_the_worker_dies(page, site, death):
    visitor = Visitor(page, site)
    visitor.open("#tied=0&layers=3")
    visitor.sees("gpt2", tied=0, layers=3)
    visitor.panel("explain")  # Nothing is being asked any more.
    page.workers[0].evaluate(f"() => {{ setTimeout(() => {{ {death} }}, 50) }}")
    page.wait_for_timeout(200)
    visitor.field("vocab").fill("1000")
    visitor.sees_engine("failed")
    visitor.sees("gpt2", tied=0, layers=3)
    try_again(visitor)
    visitor.sees("gpt2", tied=0, layers=3, vocab=1000)


@pytest.mark.full
def test_webassembly_is_turned_off(visitor, page):
    page.add_init_script("self.kept = WebAssembly; delete self.WebAssembly")
    visitor.open("#layers=3")
    expect(visitor.alert).to_contain_text("WebAssembly is turned off")
    visitor.sees_total("")
    expect(visitor.field("layers")).to_have_value("3")
    page.evaluate("self.WebAssembly = kept")
    try_again(visitor)
    visitor.sees("gpt2", layers=3)


@pytest.mark.full
def test_a_thousand_rapid_inputs_end_on_the_last(visitor, page):
    visitor.open()
    visitor.field("vocab").evaluate(
        """async (field) => {
            for (let value = 1; value <= 1000; value++) {
                field.value = value % 7 ? value : "x";
                field.dispatchEvent(new Event("input", { bubbles: true }));
                if (value % 4 === 0) await new Promise((resolve) => setTimeout(resolve));
            }
        }"""
    )
    visitor.sees("gpt2", vocab=1000)
    expect(page).to_have_url(f"{visitor.site}#model=gpt2&vocab=1000")
    expect(visitor.alert).to_have_count(0)


def test_a_link_changes_during_start_up(visitor, page):
    release = visitor.hold_the_engine()
    page.goto(visitor.site + "#layers=3", wait_until="domcontentloaded")
    visitor.follow("model=gpt2-xl")
    visitor.sees("gpt2-xl")
    visitor.follow("model=llama-3-8b&layers=5")
    visitor.sees_total("")
    release()
    visitor.sees("llama-3-8b", layers=5)
    assert page.url.endswith("#model=llama-3-8b&layers=5")

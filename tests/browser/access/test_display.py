"""Forced colours, paper, and a page that keeps still while it fills in."""

import pytest
from playwright.sync_api import expect

from scripts.serving import serving
from scripts.views import WHOLE_PAGE

from ..visitor import Visitor

MARKS = (
    ".figure .strip i",
    ".gallery .strip i",
    ".compare-bars .strip i",
    ".sweep .band",
    ".costs-bar i",
    ".costs-flow i",
)
PAINT = """(e) => {
  const style = getComputedStyle(e);
  return `${style.backgroundColor} ${style.backgroundImage} ${style.backgroundPosition}`;
}"""
WATCH_SHIFTS = """() => {
  window.shifted = [];
  new PerformanceObserver((list) => {
    for (const { sources } of list.getEntries()) {
      const there = sources.filter(({ node }) => !node?.matches?.(".panel > *"));
      shifted.push(...there.map(({ node }) => node?.outerHTML?.slice(0, 80) ?? "text"));
    }
  }).observe({ type: "layout-shift", buffered: true });
}"""


def paint(page, selector):
    return page.locator(selector).first.evaluate(PAINT)


@pytest.mark.full
def test_marks_and_choices_survive_forced_colours_and_paper(page, sample_site):
    WHOLE_PAGE.open(page, sample_site)
    visitor = Visitor(page, sample_site)
    for name in ("compare", "sweep", "overview", "costs", "export"):
        visitor.panel(name)
    usual = [paint(page, mark) for mark in MARKS]
    page.emulate_media(forced_colors="active")
    assert [paint(page, mark) for mark in MARKS] == usual
    for chosen, other in (
        (".sizes :checked + span", ".sizes :not(:checked) + span"),
        (".segmented [aria-pressed=true]", ".segmented [aria-pressed=false]"),
        (".chip[aria-current=true]", ".chip[aria-current=false]"),
    ):
        assert paint(page, chosen).startswith("rgb(0, 0, 0)")
        assert not paint(page, other).startswith("rgb(0, 0, 0)")
    for drawn in (".switch input", "[type=range]", ".sweep .current", ".costs-extra"):
        assert "gradient" in paint(page, drawn)

    page.emulate_media(forced_colors="none", color_scheme="dark", media="print")
    page.set_viewport_size({"width": 680, "height": 960})
    assert [paint(page, mark) for mark in MARKS] == usual
    assert paint(page, "body").startswith("rgb(255, 255, 255)")
    for mark in MARKS:
        expect(page.locator(mark).first).to_have_css("print-color-adjust", "exact")
    tools = "[data-shares], [data-copy], [type=range], [type=search], textarea, .dock"
    expect(page.locator(tools).locator("visible=true")).to_have_count(0)
    assert page.locator("pre").evaluate_all(
        "(all) => all.every((e) => e.scrollHeight <= e.clientHeight)"
    )


@pytest.mark.parametrize(
    ("width", "address"),
    [
        (375, "index.html"),
        pytest.param(1280, "index.html", marks=pytest.mark.full),
        pytest.param(1280, "index.html#model=gpt2&view=settings", marks=pytest.mark.full),
    ],
)
def test_nothing_shifts_when_the_engine_arrives(visitor, page, width, address):
    page.set_viewport_size({"width": width, "height": 720})
    release = visitor.hold_the_engine()
    page.goto(visitor.site + address, wait_until="domcontentloaded")
    visitor.sees_engine("loading")
    page.evaluate(WATCH_SHIFTS)
    release()
    visitor.sees_engine("ready")
    expect(page.locator("[data-panel][aria-busy=true]:visible")).to_have_count(0)
    assert page.evaluate("shifted") == []


@pytest.mark.full
def test_nothing_shifts_while_the_page_trickles_in(page, dist, monkeypatch):
    monkeypatch.setattr("scripts.serving.PACKET", 32)
    with serving({"/index.html": (dist / "index.html").read_bytes()}) as server:
        server.bytes_per_second = 4_000
        page.route("**/*.js", lambda route: None)  # Held, so that the markup alone is judged.
        page.goto(server.address, wait_until="domcontentloaded")
        page.evaluate(WATCH_SHIFTS)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate("shifted") == []


@pytest.mark.parametrize("anchoring", ["auto", "none"])
@pytest.mark.full
def test_a_linked_section_stays_put_while_those_above_it_fill_in(visitor, page, anchoring):
    """Safari has no scroll anchoring of its own."""
    release = visitor.hold_the_engine()
    page.goto(f"{visitor.site}#model=gpt2&view=models", wait_until="domcontentloaded")
    page.evaluate("(value) => { document.body.style.overflowAnchor = value }", anchoring)
    heading = page.locator("[data-section=models] h2")
    expect(heading).to_be_in_viewport()
    before = heading.bounding_box()["y"]
    release()
    expect(page.locator("[data-panel][aria-busy=true]:visible")).to_have_count(0)
    page.wait_for_timeout(100)
    assert heading.bounding_box()["y"] == pytest.approx(before, abs=2)

    page.evaluate("scrollTo(0, 150)")
    page.wait_for_timeout(100)
    assert page.evaluate("scrollY") == 150

"""By keyboard alone, by touch alone, and with a screen reader."""

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.panels import PANELS
from scripts.views import VIEWS, View

from ..visitor import Visitor

RECORD_STOPS = """() => {
  window.stops = [];
  addEventListener("keyup", () => {
    const e = document.activeElement, box = e.getBoundingClientRect(), style = getComputedStyle(e);
    const dock = document.querySelector("[data-dock]:not([hidden])");
    // A slider's ring is on its thumb, and a file input's on the label that covers it.
    const ringed = e.type === "range" || [e, e.parentElement].some(
      (each) => getComputedStyle(each).outlineStyle !== "none");
    const top = dock && !e.closest(".dock, .masthead") ? dock.getBoundingClientRect().bottom : 0;
    const seen = box.bottom > top && box.top < innerHeight;
    if (e !== document.body) stops.push({ e, fault: !ringed ? "no ring" : seen ? "" : "unseen" });
  });
}"""
ONLY_BY_POINTER = """(part) => {
  const action = (e) => ["data-option", "data-value", "data-set", "value", "href"]
    .map((name) => e.getAttribute(name)).join();
  const targets = [...part.querySelectorAll("[data-value],[data-set],a,button")]
    .filter((e) => e.checkVisibility() && !e.closest("[inert]") && !e.disabled);
  const tabbed = new Set(targets.filter((e) => e.matches("a,button,[tabindex]") && e.tabIndex >= 0)
    .map(action));
  // The overview's dots are reached through its menu, and the picture's marks level by level.
  const isBelowAStop = (e) => e.closest(".picture svg")
    && targets.some((stop) => stop.matches(".picture button") && stop.dataset.value
      && e.dataset.value.split("/")[0] === stop.dataset.value.split("/")[0]);
  const inMenu = (e) => part.querySelector(`[data-option$=find] [value="${e.dataset.key}"]`);
  return targets.filter((e) => !tabbed.has(action(e)) && !inMenu(e) && !isBelowAStop(e))
    .map((e) => e.outerHTML.slice(0, 160));
}"""


@pytest.mark.full
@pytest.mark.parametrize("view", sorted(PANELS.keys() - {"checkpoint"}))
def test_tab_goes_through_each_place_with_the_focus_in_sight(page, sample_site, view):
    body = View(f"index.html#view={view}").open(page, sample_site)
    page.locator(".dock [data-picks]").focus()
    assert body.evaluate(ONLY_BY_POINTER) == []
    page.evaluate(RECORD_STOPS)
    last = page.locator("footer a").last
    for _ in range(400):
        page.keyboard.press("Tab")
        if last.evaluate("(link) => link === document.activeElement"):
            break
    expect(last).to_be_focused(timeout=1)
    faults = "stops.filter((s) => s.fault).map((s) => s.fault + s.e.outerHTML.slice(0, 120))"
    assert page.evaluate(faults) == []
    panels = "[...new Set(stops.map((s) => s.e.closest('[data-panel]')?.dataset.panel))]"
    assert len(page.evaluate(panels)) == 1 + page.locator("[data-panel]:visible").count()


@pytest.mark.full
@pytest.mark.parametrize("name", ["picture-close", "compare-pinned", "embed-sweep", "share"])
def test_other_states_have_nothing_for_the_pointer_alone(page, sample_site, name):
    assert VIEWS[name].open(page, sample_site).evaluate(ONLY_BY_POINTER) == []


def test_by_keyboard(visitor, page):
    visitor.open()
    visitor.locator("[name=model]:checked").press("ArrowRight")
    visitor.sees("gpt2-medium")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    visitor.sees("gpt2-medium", tied=0)
    visitor.slider("layers").press("ArrowRight")
    expect(visitor.field("layers")).not_to_have_value("24")
    expect(visitor.slider("layers")).to_have_attribute(
        "aria-valuetext", visitor.field("layers").input_value()
    )
    visitor.locator(".parts [data-part=ffn] button").press("Enter")
    expect(visitor.locator(".parts .tensor").first).to_be_visible()

    picture = visitor.panel("picture")
    picture.locator(".picture-bands button").first.press("Enter")
    expect(picture.locator(".picture.close")).to_be_visible()
    expect(picture.locator(":focus")).to_have_count(1)

    share = visitor.locator("[data-shares=picture]")
    share.press("Enter")
    expect(visitor.locator("dialog :focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(share).to_be_focused()


def test_by_touch(new_context, site):
    phone = {"width": 375, "height": 667}
    page = new_context(has_touch=True, is_mobile=True, viewport=phone).new_page()
    visitor = Visitor(page, site)
    visitor.open()
    visitor.field("tied").tap()
    visitor.sees("gpt2", tied=0)
    attention = visitor.locator(".figure .strip [data-part=attention]")
    attention.tap()
    expect(visitor.locator(".parts [data-lit]")).to_have_attribute("data-part", "attention")
    attention.tap()
    expect(visitor.locator("[data-lit]")).to_have_count(0)

    slider = visitor.slider("vocab")
    slider.scroll_into_view_if_needed()
    box, touch = slider.bounding_box(), page.context.new_cdp_session(page)
    for kind, at in (("touchStart", 0.6), ("touchMove", 0.8), ("touchMove", 1), ("touchEnd", 0)):
        finger = {"x": box["x"] + at * box["width"], "y": box["y"] + box["height"] / 2}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger][: bool(at)]})
    visitor.sees("gpt2", tied=0, vocab=1_000_000)

    picture = visitor.panel("picture")
    picture.locator("svg [data-value]").first.tap()
    expect(picture.locator(".picture.close")).to_be_visible()
    visitor.panel("overview").locator("[data-key=gemma-3-270m]").tap()
    visitor.sees("gemma-3-270m")


def test_a_new_total_is_announced_once_it_comes_to_rest(visitor, page):
    page.clock.install()
    visitor.open()
    region = visitor.locator(".spoken[aria-live=polite]")
    page.clock.run_for(2000)
    expect(region).to_be_empty()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    for size in ("gpt2-medium", "gpt2-large"):
        visitor.pick(size)
        visitor.sees(size)
        page.clock.run_for(400)
    expect(region).to_be_empty()
    page.clock.run_for(400)
    expect(region).to_have_text("774,030,080 parameters in GPT-2 large")


def test_the_first_tabs_lead_to_any_place(visitor, page):
    visitor.open()
    visitor.sees_engine("ready")
    for key in ("Tab",) * 6 + ("Enter",):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Plan", level=1)).to_be_focused()
    for key in ("Tab", "Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("[data-section=export]")).to_be_in_viewport()


def test_on_a_phone_the_dock_leaves_a_linked_heading_in_sight(visitor, page):
    page.set_viewport_size({"width": 375, "height": 667})
    visitor.open("#view=picture")
    visitor.sees_engine("ready")
    expect(page.locator("[data-panel=picture]")).to_have_attribute("aria-busy", "false")
    dock = page.locator("[data-dock]").bounding_box()
    assert (
        page.locator("[data-section=picture] h2").bounding_box()["y"] >= dock["y"] + dock["height"]
    )

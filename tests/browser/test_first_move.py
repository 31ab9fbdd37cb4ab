"""A first move is answered by what the build drew, and the engine takes over from there."""

import pytest
from markdown import markdown
from playwright.sync_api import expect

import paramlens
from paramlens_site.figures.extension import FigureExtension

SLIDE = """(slider, stop) => {
  slider.value = slider.dataset.stops.split(" ").indexOf(stop);
  for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name, { bubbles: true }));
}"""


def total(**settings):
    return f"{paramlens.count('gpt2', **settings).total:,}"


def is_in_progress(field):
    return field.evaluate("(field) => field.getAnimations().length > 0")


@pytest.fixture
def post(visitor, page, site, dist):
    """Opens a post with this block. Returns the names of the engine's files as they are fetched."""

    def open_post(block, wait_until="load"):
        script = f"assets/{next(dist.glob('assets/figures-*.js')).name}"
        body = markdown(
            f"```paramlens gpt2\n{block}\n```", extensions=[FigureExtension(script=script)]
        )
        html = f"<!doctype html><meta charset=utf-8>{body}"
        page.route(
            site + "post.html", lambda route: route.fulfill(body=html, content_type="text/html")
        )
        fetched = []
        page.on("request", lambda request: "wasm-" in request.url and fetched.append(request.url))
        page.goto(site + "post.html", wait_until=wait_until)
        return fetched

    return open_post


@pytest.mark.parametrize("name", ["index.html", "embed.html"])
def test_a_slider_answers_at_once_and_a_combination_waits_in_sight(visitor, page, name):
    release = visitor.hold_the_engine()
    page.goto(visitor.site + name, wait_until="commit")
    expect(page.locator(".spoken[aria-live]")).to_be_attached()
    status = visitor.locator("[data-status]")
    visitor.slider("layers").evaluate(SLIDE, "24")
    visitor.sees("gpt2", layers=24)
    expect(status).to_contain_text("+85,054,464")
    # Its words are about a change from 12 layers, which this is not.
    visitor.slider("layers").evaluate(SLIDE, "6")
    visitor.sees("gpt2", layers=6)
    expect(status).to_have_text("")
    assert not is_in_progress(visitor.locator("[data-field=layers]"))

    visitor.slider("width").evaluate(SLIDE, "1,536")
    expect(status).to_contain_text("Starting Python")
    assert is_in_progress(visitor.locator("[data-field=width]"))
    expect(visitor.field("width")).to_have_value("1,536")
    visitor.slider("heads").evaluate(SLIDE, "6")
    release()
    visitor.sees("gpt2", layers=6, width=1536, heads=6)
    # The line is about the heads alone, though the width arrived with them.
    expect(status).to_contain_text("heads only split the same matrices")
    assert not is_in_progress(visitor.locator("[data-field=heads]"))


def test_a_figure_with_one_slider_never_loads_the_engine(page, post):
    fetched = post("view: sweep\ncontrols: layers")
    slider, panel = page.locator("[data-setting=layers]"), page.locator("[data-panel]:visible")
    start = panel.inner_text()
    slider.focus()
    for layers in ("48", "2"):
        slider.evaluate(SLIDE, layers)
        expect(page.locator(".total")).to_contain_text(total(layers=layers))
        expect(panel).to_have_attribute("aria-busy", "false")
        assert panel.inner_text() != start
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".total")).to_contain_text(total())
    expect(panel).to_have_text(start, use_inner_text=True)
    assert fetched == []


def test_a_move_made_before_the_script_arrives_is_not_lost(page, post):
    held = []
    page.route("**/figures-*.js", lambda route: held.append(route))
    post("controls: tied, layers", wait_until="commit")
    page.locator("[data-setting=tied]").press("Space")
    page.locator("[data-setting=layers]").evaluate(SLIDE, "24")
    held[0].continue_()
    expect(page.locator(".total")).to_contain_text(total(tied=0, layers=24))

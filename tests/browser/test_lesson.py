"""The lesson, as a reader goes through it."""

import re

import markdown
import pytest
from playwright.sync_api import expect

from paramlens_site.figures.extension import FigureExtension
from paramlens_site.lesson import read_lesson

TALLY = "[data-running-tally]"


def step(page, name):
    return page.locator(f".lesson-step:is([id={name}],[data-section={name}])")


def test_keys_and_scrolling_move_the_tally(visitor, page):
    visitor.open("learn.html")
    expect(page.locator(TALLY)).to_have_text("Nothing built yet")
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    expect(page.locator(TALLY)).to_contain_text("77,194,752")
    expect(step(page, "head").locator("h2")).to_be_in_viewport()
    assert page.url.endswith("#head")
    page.mouse.wheel(0, 1)
    step(page, "tying").evaluate("step => step.scrollIntoView()")
    expect(page.locator(TALLY)).to_contain_text("124,412,160")
    expect(page.locator(TALLY)).to_be_in_viewport()


@pytest.mark.parametrize(("motion", "waits"), [("no-preference", True), ("reduce", False)])
def test_a_new_part_grows_into_place_unless_motion_is_reduced(visitor, page, motion, waits):
    page.emulate_media(reduced_motion=motion)
    visitor.open("learn.html")
    panel, head = (step(page, "head").locator(each) for each in ("[data-panel]", ".grows"))
    whole = head.evaluate("box => getComputedStyle(box).width")
    panel.evaluate("panel => scrollBy(0, panel.getBoundingClientRect().top - 0.9 * innerHeight)")
    expect(panel).to_have_attribute("data-approaching", "")
    expect(head).to_have_css("width", "0px" if waits else whole)
    panel.evaluate("panel => panel.scrollIntoView()")
    expect(head).to_have_css("width", whole)


def test_every_control_answers_without_the_engine(visitor, page):
    asked = []
    page.route("**/assets/**", lambda route: (asked.append(route.request.url), route.abort()))
    page.emulate_media(reduced_motion="reduce")
    visitor.open("learn.html")
    for figure in page.locator(".live:has(.segmented)").all():
        for button in figure.locator(".segmented button").all():
            button.click()
            expect(button).to_have_attribute("aria-pressed", "true")
    for figure in page.locator(".live:has(.switch)").all():
        total = figure.locator(".tally-sum strong")
        before = total.inner_text()
        figure.locator(".switch input").click()
        expect(total).not_to_have_text(before)
        figure.get_by_role("button", name="Reset").click()
        expect(total).to_have_text(before)
    assert asked == []


@pytest.mark.parametrize("address", ["learn.html", "paramlens.html#view=learn"])
def test_from_a_file_the_guess_is_met_again_and_a_step_opens_in_explore(
    visitor, page, dist, address
):
    page.goto(f"{dist.as_uri()}/{address}")
    page.get_by_role("slider", name="Where the tables end").fill("10")
    step(page, "answer").scroll_into_view_if_needed()
    expect(step(page, "answer")).to_contain_text("you said 57%, and it is 23%", timeout=90_000)
    step(page, "width").get_by_role("button", name="384").click()
    expect(step(page, "width")).to_contain_text("40,986,240")
    step(page, "width").get_by_role("link", name="Open in Explore").click()
    visitor.sees_total(40_986_240)
    expect(page.locator("[data-place=explore]")).to_be_visible()


def test_a_figure_in_the_visualiser_opens_the_model_that_its_slider_chose(visitor, page):
    block = "```paramlens\nmodel: gpt2\ncontrols: layers\n```"
    figure = markdown.markdown(block, extensions=[FigureExtension(isolated=False)])

    def with_figure(route):
        response = route.fetch()
        route.fulfill(
            response=response, body=response.text().replace("</main>", f"{figure}</main>")
        )

    page.route("**/index.html", with_figure)
    visitor.open("index.html")
    live = page.locator("[data-live][data-alive]")
    live.get_by_role("slider").fill("0")
    expect(live.locator("[data-readout]")).not_to_have_text("12", timeout=90_000)
    live.get_by_role("link").click()
    visitor.sees("gpt2", layers=int(live.locator("[data-readout]").inner_text()))


def test_a_step_can_be_embedded(visitor, page):
    visitor.open("learn.html#tying")
    step(page, "tying").get_by_text("Embed", exact=True).click()
    tying = next(each for each in read_lesson().steps if each.name == "tying")
    expect(step(page, "tying").locator("pre")).to_contain_text(tying.embed.replace("&", "&amp;"))
    visitor.open(f"embed.html#{tying.embed}")
    expect(page.locator(".tally-sum")).to_contain_text("124,412,160", timeout=90_000)
    page.get_by_role("checkbox", name="Weight tying").click()
    expect(page.locator(".tally-sum")).to_contain_text("163,009,536")


@pytest.mark.parametrize("name", ["learn.html", "paramlens.html"])
def test_it_reads_with_no_script(new_context, site, name):
    page = new_context(java_script_enabled=False).new_page()
    page.goto(site + name)
    expect(step(page, "layers").locator(".tally-squares")).to_be_visible()
    expect(step(page, "answer").locator(".guess-labels")).to_contain_text("46%")


def test_it_is_listed_and_kept_offline(dist):
    assert "learn.html" in (dist / "sitemap.xml").read_text("utf-8")
    assert '"learn.html":"assets/' in (dist / "service-worker.js").read_text("utf-8")


@pytest.mark.parametrize("from_file", [False, True])
@pytest.mark.full
def test_the_menu_returns_to_the_readers_model(visitor, page, site, dist, from_file):
    page.goto(f"{dist.as_uri() + '/' if from_file else site}index.html#model=llama-3-8b")
    visitor.sees("llama-3-8b")
    visitor.field("tied").click()
    visitor.sees("llama-3-8b", tied=1)
    for place in ("Plan", "Explore"):
        visitor.go("learn")
        page.get_by_role("button", name="Next step").click()
        page.reload()
        page.get_by_role("link", name=place, exact=True).click()
        visitor.sees("llama-3-8b", tied=1)
        expect(page.locator(f"[data-place={place.lower()}]")).to_be_visible()


@pytest.mark.parametrize("address", ["learn.html#answer", "paramlens.html#view=answer"])
def test_a_steps_options_do_not_follow_the_reader(visitor, page, address):
    visitor.open(address)
    step(page, "answer").get_by_role("link", name="Open in Explore").click()
    expect(page.locator("html")).to_have_attribute("data-at", "explore")
    visitor.go("plan")
    expect(page).to_have_url(re.compile(r"#model=gpt2&view=(?!guess)\w+$"))


def test_an_answer_that_waits_for_python_says_so(visitor, page):
    shows = "([live, state]) => getComputedStyle(live, '::after').visibility === state"
    visitor.open("learn.html")
    page.evaluate(
        'sessionStorage[`paramlens guess ${location.pathname}`] = \'[["guess.first","10"]]\''
    )
    release = visitor.hold_the_engine()
    page.reload(wait_until="domcontentloaded")
    live = step(page, "answer").locator(".live")
    live.scroll_into_view_if_needed()
    page.wait_for_function(shows, arg=[live.element_handle(), "visible"])
    release()
    expect(live).to_contain_text("you said 57%", timeout=90_000)
    page.wait_for_function(shows, arg=[live.element_handle(), "hidden"])

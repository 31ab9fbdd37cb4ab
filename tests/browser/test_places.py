"""Explore, Compare and Plan: one at a time, and each where the reader left it."""

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.panels import PANELS
from paramlens.sources.presets import entries

PHONE = {"width": 375, "height": 667}
CONTROLS = """() => [...document.querySelectorAll(
  "a[href], button:enabled, input, select, textarea, summary, [tabindex='0']")]
  .filter((e) => e.checkVisibility() && !e.closest("[inert]")).length"""
# Written by the first release, for a Llama config with two layers and for a small file.
RELEASED_CONFIG = "1.eNqrVsrNT0nNiS-pLEhVslLKyUnMTVTSUcorzY3PyExJSc2Lz0msTC0qVrIyqgUAZa8P2g"
RELEASED_CHECKPOINT = (
    "1.eNqNkltugzAQRbdSzbeFeJewgG4iQpYTxokbYxM_GqVV914bQkj6UVVCMIzn3jNj-wuOzNK9VlwcoOVMWiTghJ"
    "MILVy1Ny_7I-5PoxbKAQGuzcBcWLKMo0NltbExLSRaaDMCVnwGZZY26aYORreKtiIwCGuFCpBtR0BpFwUxdAL7O9"
    "lo76Yi5aWMv5dYtYVB9ygTHHbYU6dPwTa5oDgcQ0_bKstJXXZrENp4y2ogdVUVoYmlECYhnUz6CCEQnyC82Ut2RW"
    "OTNLEoOWXOqeRMR6PfV1ZdzqjbdyE12SZ_AAUpKie0mhHp3wyjHTPX2Fci1AflBs-BVOTd_LpPUxLYec7R_JMwyD"
    "Hx468B8qqeJ1iCxb7IX-vmYQbOn7x13wd1M2ubJ2WW5uUqnA9u2thuyVrqlUG2HrOwlPVsdGGWJTVfwVDo7f0-fP"
    "8AQLjRSQ"
)


def top_of(element):
    return round(element.bounding_box()["y"])


def rests_at(page, element, top):
    script = "([e, top]) => Math.abs(e.getBoundingClientRect().top - top) < 3"
    page.wait_for_function(script, arg=[element.element_handle(), top])


def test_explore_is_short_on_a_phone_and_the_dock_is_small(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open()
    expect(page.locator(".masthead")).to_contain_text("language model", use_inner_text=True)
    assert page.locator(".figure .bar").inner_text().count("46%") == 1
    visitor.panel("picture")
    assert page.evaluate("document.documentElement.scrollHeight") <= 3600
    assert page.evaluate(CONTROLS) <= 60
    expect(page.locator("[data-dock] strong").first).to_have_text("124,439,808")
    dock = page.locator("[data-dock]").bounding_box()
    assert dock["y"] + dock["height"] <= PHONE["height"] / 8
    for link in page.locator(".dock a").all():
        expect(link).to_be_in_viewport(ratio=1)


@pytest.mark.full
def test_explore_is_short_for_the_models_with_most_to_show(visitor, page):
    page.set_viewport_size(PHONE)
    page.emulate_media(reduced_motion="reduce")
    visitor.open()
    for name in ("qwen3.5-4b", "qwen3.5-122b-a10b", "gemma-4-e2b", "nemotron-3-ultra"):
        visitor.follow(f"model={name}")
        visitor.sees(name)
        expect(visitor.panel("picture")).to_contain_text(entries()[name].title)
        assert page.evaluate("document.documentElement.scrollHeight") <= 3600, name
        assert page.evaluate(CONTROLS) <= 60, name


@pytest.mark.full
def test_what_a_phone_folds_away_is_one_tap_off(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open("#model=deepseek-v3")
    expect(visitor.field("experts")).to_be_visible()
    expect(visitor.field("heads")).to_be_hidden()
    page.get_by_text("More settings").click()
    visitor.field("heads").fill("64")
    visitor.sees("deepseek-v3", heads=64)
    factor = visitor.locator("tbody[data-part=attention] var").first
    expect(factor).to_be_hidden()
    visitor.locator("tbody[data-part=attention] .long").click()
    expect(factor).to_be_visible()
    visitor.follow("model=gpt2")
    expect(visitor.locator(".workbench section > .fields > :visible label")).to_contain_text(
        ["Vocabulary", "Context", "Width", "Layers", "Heads", "FFN width"]
    )


@pytest.mark.full
def test_links_have_the_names_of_the_headings_that_they_lead_to(visitor, page):
    visitor.open()
    visitor.sees_engine("ready")
    expect(page.get_by_role("link", name="Learn")).to_have_attribute("href", "learn.html")
    for place in ("Compare", "Plan"):
        page.get_by_role("link", name=place, exact=True).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(place)
        for tab in page.get_by_role("navigation", name=place, exact=True).get_by_role("link").all():
            tab.click()
            expect(page.get_by_role("heading", level=2).first).to_have_text(tab.inner_text())
            expect(page.locator("[data-panel]:visible")).to_have_count(1)
    visitor.go("explore")
    page.get_by_role("link", name="Why is my number different?").click()
    expect(page.get_by_role("heading", name="Why is my number different?")).to_be_in_viewport()
    expect(page.locator(".conventions")).to_be_visible()
    page.get_by_role("link", name="Close").click()
    expect(page.locator(".conventions")).to_be_hidden()
    expect(page.locator("h1")).to_be_in_viewport()


def test_back_and_reload_keep_the_place(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open("#layers=6")
    picture = visitor.panel("picture")
    picture.evaluate("(e) => scrollBy(0, e.getBoundingClientRect().top + 300)")
    costs = visitor.panel("costs")
    costs.evaluate("(e) => scrollBy(0, e.getBoundingClientRect().top + 700)")
    page.reload()
    expect(costs).to_have_attribute("aria-busy", "false")
    rests_at(page, costs, -700)
    page.go_back()
    expect(page.locator("[data-panel=design]")).to_be_visible()
    page.go_back()
    expect(picture).to_have_attribute("aria-busy", "false")
    rests_at(page, picture, -300)
    visitor.sees("gpt2", layers=6)


def test_a_place_is_reached_and_kept_while_a_link_is_still_being_counted(visitor, page):
    release = visitor.hold_the_engine()
    page.goto(f"{visitor.site}#model=gpt2&layers=6", wait_until="domcontentloaded")
    visitor.sees_engine("loading")
    visitor.go("plan", "costs")
    expect(page).to_have_url(f"{visitor.site}#model=gpt2&layers=6&view=costs")
    release()
    expect(page.locator("[data-panel=costs]")).to_contain_text("Adam")
    visitor.sees("gpt2", layers=6)


def test_the_first_releases_links_open_their_model_and_section(visitor, page):
    page.set_viewport_size(PHONE)
    views = [*(view for view in PANELS if view != "checkpoint"), "settings", "models", "bar"]
    links = [(f"config={RELEASED_CONFIG}&view={view}", view) for view in views]
    links.append((f"checkpoint={RELEASED_CHECKPOINT}&view=checkpoint", "checkpoint"))
    visitor.open(f"#{links[0][0]}")
    for link, view in links:
        visitor.follow(link)
        visitor.sees_total(53_760 if view == "checkpoint" else 666_914_816)
        section = page.locator(f"[data-section={view}]")
        expect(section).to_be_in_viewport()
        for panel in section.locator("[data-panel]").all():
            expect(panel).to_have_attribute("aria-busy", "false")
        assert 0 <= top_of(section) < 300, view


def test_the_last_valid_figure_leads_to_the_reason(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open()
    visitor.field("width").fill("770")
    expect(visitor.alert).to_be_visible()
    visitor.go("plan")
    page.locator(".dock").get_by_role("button", name="Last valid figure").click()
    expect(visitor.alert).to_be_in_viewport(ratio=1)
    expect(visitor.alert).to_contain_text("must divide")


@pytest.mark.parametrize("width", [375, 360, 1280])
@pytest.mark.full
def test_the_switches_stay_under_the_finger(visitor, page, width):
    page.set_viewport_size({"width": width, "height": 720})
    visitor.open()
    tops = set()
    for size in ("gpt2", "gpt2-medium"):
        visitor.pick(size)
        for tied, bias in ((1, 0), (0, 0), (0, 1), (1, 1)):
            visitor.field("tied").set_checked(bool(tied))
            visitor.field("qkv_bias").set_checked(bool(bias))
            visitor.sees(size, tied=tied, qkv_bias=bias)
            tops.add(top_of(visitor.field("qkv_bias")))
    assert len(tops) == 1


def test_back_puts_a_typed_option_back_in_its_field(visitor, page):
    visitor.open("#view=costs")
    panel = visitor.panel("costs")
    batch = panel.get_by_label("Batch")
    batch.fill("4")
    expect(panel).to_contain_text("4 sequences")
    page.go_back()
    expect(panel).not_to_contain_text("4 sequences")
    expect(batch).to_have_value("")


@pytest.mark.full
def test_a_budget_may_be_in_words(visitor):
    visitor.open("#view=design")
    panel = visitor.panel("design")
    panel.get_by_label("Budget", exact=True).fill("300 million")
    expect(panel).to_contain_text("within 300M")


def test_a_models_page_says_that_its_table_is_of_the_release(visitor, page):
    visitor.open("models/gpt2.html")
    expect(page.get_by_role("heading", name="Every parameter")).to_contain_text("as released")


def test_a_tap_before_the_script_arrives_is_not_lost(visitor, page):
    held = []
    page.route("**/page-*.js", lambda route: held.append(route))
    page.goto(f"{visitor.site}#model=gpt2-xl", wait_until="domcontentloaded")
    visitor.go("plan")
    held[0].continue_()
    expect(page).to_have_url(f"{visitor.site}#model=gpt2-xl&view=design")

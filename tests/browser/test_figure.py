from itertools import product

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.panels import PANELS

from .visitor import Visitor

SIZES = ("gpt2", "gpt2-medium", "gpt2-large", "gpt2-xl")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (375, 667)])
@pytest.mark.parametrize("link", ["", "#model=gpt2-medium&tied=0&qkv_bias=0"])
def test_the_first_screen_needs_no_scrolling(visitor, width, height, link):
    visitor.page.set_viewport_size({"width": width, "height": height})
    visitor.open(link)
    wanted = "h1, [data-total], .figure .bar button, [name=model], [type=checkbox], [data-status]"
    wanted += ", .dock a, .dock [data-picks]"
    for element in visitor.locator(wanted).locator("visible=true").all():
        expect(element).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("name", ["index.html", "embed.html"])
@pytest.mark.parametrize(
    "link",
    ["tied=0", "layers=1e7&width=999996&vocab=1e9&tied=0", "layers=1", "model=qwen3.5-35b-a3b"],
)
@pytest.mark.full
def test_nothing_scrolls_sideways_at_320_px(visitor, name, link):
    visitor.page.set_viewport_size({"width": 320, "height": 600})
    visitor.open(f"{name}#{link}")
    expect(visitor.locator(".strip").first).to_be_visible()
    for panel in set(PANELS) - {"checkpoint"} if name == "index.html" else ():
        visitor.panel(panel)
        assert visitor.page.evaluate("document.documentElement.scrollWidth") == 320, panel
    if name == "index.html":
        visitor.go("explore")
    for part in visitor.locator(".parts button").all():
        part.click()
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 320


def test_every_size_and_switch_answers_before_the_engine(visitor):
    visitor.hold_the_engine()
    visitor.page.goto(visitor.site, wait_until="domcontentloaded")
    for size, tied, bias in product(SIZES, (0, 1), (0, 1)):
        visitor.pick(size)
        visitor.field("tied").set_checked(bool(tied))
        visitor.field("qkv_bias").set_checked(bool(bias))
        visitor.sees(size, tied=tied, qkv_bias=bias)
    visitor.sees_engine("loading")


def test_a_switch_says_what_it_changed(visitor):
    visitor.open()
    status = visitor.locator("[data-status]")
    expect(visitor.locator(".figure .callouts")).to_contain_text("Output head shares this table")
    visitor.field("tied").click()
    expect(status).to_contain_text("+38,597,376")
    visitor.field("qkv_bias").click()
    expect(status).to_contain_text("−27,648")
    visitor.field("vocab").fill("1000")
    visitor.field("tied").click()
    expect(status).to_contain_text("−768,000")


def test_the_table_opens_to_tensors_and_stays_open(visitor):
    visitor.open()
    row = visitor.locator("tr.tensor", has_text="embedding.tokens").first
    expect(row).to_be_hidden()
    visitor.locator("tbody[data-part=embeddings] button").press("Enter")
    expect(row).to_contain_text("50,257 vocabulary × 768 width")
    visitor.field("width").fill("1,200")
    expect(row).to_contain_text("50,257 vocabulary × 1,200 width")
    expect(row).to_be_visible()


def test_a_part_opens_in_a_state_that_python_drew(visitor):
    visitor.open("#width=1200")
    visitor.sees("gpt2", width=1200)
    visitor.locator("tbody[data-part=ffn] button").click()
    row = visitor.locator("tr.tensor", has_text="ffn.up.weight")
    expect(row).to_contain_text("1,200 width × 4,800")


def expect_only_lit(visitor, part):
    for place in (".figure .strip", ".parts", ".finding"):
        expect(visitor.locator(f"{place} [data-lit]")).to_have_attribute("data-part", part)


def test_bar_table_and_sentence_light_up_on_hover_and_focus(visitor):
    visitor.open()
    visitor.locator("h1 [data-part=ffn]").hover()
    expect_only_lit(visitor, "ffn")
    visitor.locator("tbody[data-part=head]").hover()
    expect_only_lit(visitor, "head")
    visitor.page.mouse.move(0, 0)  # Focus scrolls the page, which would bring a part under it.
    visitor.page.keyboard.press("Tab")
    visitor.locator(".figure .labels [data-part=attention]").focus()
    expect_only_lit(visitor, "attention")


def test_a_tap_lights_a_part_and_another_puts_it_out(new_context, site):
    visitor = Visitor(new_context(has_touch=True).new_page(), site)
    visitor.open()
    segment = visitor.locator(".figure .strip [data-part=attention]")
    segment.tap()
    expect_only_lit(visitor, "attention")
    segment.tap()
    expect(visitor.locator("[data-lit]")).to_have_count(0)


@pytest.mark.parametrize("name", ["index.html", "embed.html"])
def test_a_slider_stays_put_while_it_moves_the_figure(visitor, name):
    visitor.page.set_viewport_size({"width": 375, "height": 1400})
    visitor.open(name)
    places = set()
    for key, vocab in (("Home", 256), ("End", 1_000_000)):
        visitor.slider("vocab").press(key)
        visitor.sees("gpt2", vocab=vocab)
        places.add(round(visitor.slider("vocab").bounding_box()["y"]))
    assert len(places) == 1


def test_dark_follows_the_system(visitor):
    visitor.open()
    expect(visitor.locator("body")).to_have_css("background-color", "rgb(253, 252, 249)")
    visitor.page.emulate_media(color_scheme="dark")
    expect(visitor.locator("body")).to_have_css("background-color", "rgb(21, 22, 26)")

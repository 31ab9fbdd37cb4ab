"""Settings, links and the history."""

import pytest
from playwright.sync_api import expect

from paramlens.sources.packed_config import pack
from paramlens.sources.presets import preset


def test_typed_values_and_their_link(visitor):
    visitor.open()
    for key, text in {"vocab": "50 257", "context": "1e5", "layers": "0", "ffn": "2k"}.items():
        visitor.field(key).fill(text)
    visitor.field("ffn").blur()
    visitor.sees("gpt2", context=100_000, layers=0)
    expect(visitor.page).to_have_url(f"{visitor.site}#model=gpt2&context=100000&layers=0&ffn=2000")
    expect(visitor.field("ffn")).to_have_value("2,000")
    visitor.page.reload()
    expect(visitor.field("context")).to_have_value("100,000")


def test_a_link_with_a_model_and_a_config_says_which_it_ignores(visitor):
    visitor.open(f"#model=gpt2-xl&config={pack(preset('gpt2').blueprint)}")
    visitor.sees("gpt2")
    expect(visitor.locator(".figure .status")).to_contain_text("ignore its model")


def test_totals_beyond_javascripts_integers_are_exact(visitor):
    visitor.open("#layers=999999&width=999996&vocab=50257")
    visitor.sees("gpt2", layers=999_999, width=999_996)


@pytest.mark.full
def test_ffn_follows_the_width_until_set_and_again_when_reset(visitor):
    visitor.open("#width=1200")
    expect(visitor.field("ffn")).to_have_value("4,800")
    visitor.field("ffn").fill("100")
    visitor.field("width").fill("600")
    visitor.sees("gpt2", width=600, ffn=100)
    visitor.locator(".follow[data-set=ffn]").click()
    expect(visitor.field("ffn")).to_have_value("2,400")


@pytest.mark.full
def test_a_drag_is_one_step_through_valid_values(visitor, page):
    visitor.open()
    visitor.sees_engine("ready")
    visitor.pick("gpt2-xl")
    visitor.slider("width").scroll_into_view_if_needed()
    box = visitor.slider("width").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=30)
    page.mouse.up()
    visitor.sees("gpt2-xl", width=16_000)
    expect(visitor.alert).to_have_count(0)
    page.go_back()
    visitor.sees("gpt2-xl")
    expect(visitor.field("width")).to_have_value("1,600")
    page.go_back()
    visitor.sees("gpt2")
    page.go_forward()
    page.go_forward()
    visitor.sees("gpt2-xl", width=16_000)


@pytest.mark.full
def test_typing_a_value_is_one_step(visitor, page):
    visitor.open("#vocab=1000")
    visitor.sees("gpt2", vocab=1000)
    visitor.field("vocab").select_text()
    visitor.field("vocab").press_sequentially("256k", delay=40)
    visitor.sees("gpt2", vocab=256_000)
    page.go_back()
    expect(visitor.field("vocab")).to_have_value("1,000")


def test_arrow_keys_step_a_slider(visitor):
    visitor.open()
    visitor.slider("heads").press("ArrowRight")
    expect(visitor.field("heads")).to_have_value("16")
    expect(visitor.slider("heads")).to_have_attribute("aria-valuetext", "16")


def test_a_custom_link_never_shows_the_defaults_numbers(visitor, page):
    release = visitor.hold_the_engine()
    page.goto(f"{visitor.site}#model=gpt2&vocab=256000", wait_until="domcontentloaded")
    visitor.sees_engine("loading")
    visitor.sees_total("")
    assert "124" not in visitor.locator(".figure").inner_text()
    expect(visitor.locator(".parts")).to_have_count(0)
    visitor.field("layers").fill("2")
    visitor.field("tied").click()
    release()
    visitor.sees("gpt2", vocab=256_000, layers=2, tied=0)


def test_sliders_moved_before_the_engine_is_ready_are_not_refused(visitor, page):
    release = visitor.hold_the_engine()
    page.goto(visitor.site, wait_until="domcontentloaded")
    visitor.slider("width").press("ArrowRight")
    visitor.slider("heads").press("End")
    release()
    expect(page).to_have_url(f"{visitor.site}#model=gpt2&width=960&heads=240")


def test_a_late_reply_never_replaces_a_newer_state(visitor, page):
    release = visitor.hold_the_engine()
    page.goto(visitor.site, wait_until="domcontentloaded")
    visitor.field("vocab").fill("999")
    visitor.pick("gpt2-large")
    release()
    visitor.sees_engine("ready")
    visitor.field("layers").fill("-1")
    expect(visitor.alert).to_be_visible()
    visitor.sees("gpt2-large")

import pytest
from playwright.sync_api import expect


def test_a_refusal_is_beside_its_field_and_the_figure_stays(visitor, page):
    visitor.open("#model=gpt2&vocab=1000")
    for key, text, message in [
        ("layers", "-3", "cannot be negative. The nearest valid value is 0."),
        ("layers", "2.5", "whole number"),
        ("context", "", "is empty"),
        ("vocab", "1e30", "limit of 1,000,000,000"),
        ("width", "770", "width 768, or heads 11"),
    ]:
        visitor.sees("gpt2", vocab=1000)
        before = visitor.field(key).input_value()
        visitor.field(key).fill(text)
        expect(visitor.locator(f"[data-field={key}] [role=alert]")).to_contain_text(message)
        expect(visitor.locator(".figure .badge")).to_have_text("Last valid figure")
        expect(visitor.field(key)).to_have_value(text)
        visitor.sees("gpt2", vocab=1000)
        assert page.url.endswith("#model=gpt2&vocab=1000")
        visitor.field(key).fill(before)
        expect(visitor.alert).to_have_count(0)


@pytest.mark.full
def test_a_half_typed_value_is_not_kept_as_the_last_good_one(visitor, page):
    visitor.open()
    visitor.sees_engine("ready")
    visitor.field("layers").select_text()
    visitor.field("layers").press("1")
    visitor.sees("gpt2", layers=1)
    visitor.field("layers").press_sequentially(".5")
    expect(visitor.alert).to_be_visible()
    visitor.sees("gpt2")
    assert page.url.endswith("#model=gpt2")


@pytest.mark.full
def test_three_ways_out_of_a_refusal(visitor):
    visitor.open()
    visitor.field("width").fill("1000")
    visitor.alert.get_by_role("button", name="Use 996").click()
    visitor.sees("gpt2", width=996)

    visitor.field("width").fill("1000")
    expect(visitor.alert).to_be_visible()
    visitor.alert.get_by_role("button", name="set heads to 10").click()
    visitor.sees("gpt2", width=1000, heads=10)

    visitor.field("width").fill("1001")
    expect(visitor.alert).to_be_visible()
    visitor.field("heads").fill("11")
    visitor.sees("gpt2", width=1001, heads=11)


@pytest.mark.full
def test_a_switch_works_and_keeps_refused_text_for_correcting(visitor):
    visitor.open()
    visitor.field("width").fill("1000")
    expect(visitor.alert).to_be_visible()
    visitor.field("tied").click()
    visitor.sees("gpt2", tied=0)
    expect(visitor.field("width")).to_have_value("1000")
    expect(visitor.alert).to_be_visible()


@pytest.mark.full
def test_enter_refuses_without_waiting_for_a_pause(visitor, page):
    page.clock.install()
    visitor.open()
    visitor.sees_engine("ready")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    visitor.field("layers").press_sequentially("x")
    page.wait_for_timeout(500)
    expect(visitor.alert).to_have_count(0)
    visitor.field("layers").press("Enter")
    expect(visitor.alert).to_be_visible()


def test_a_mistyped_value_goes_back_to_the_one_before_it(visitor):
    visitor.open("#vocab=256000")
    vocab = visitor.field("vocab")
    for leave in (
        visitor.alert.get_by_text("Back to 256,000").click,
        lambda: vocab.press("Escape"),
    ):
        visitor.sees("gpt2", vocab=256_000)
        vocab.select_text()
        vocab.press_sequentially("256kk")
        expect(visitor.alert).to_contain_text("A valid value is 256,000")
        leave()
        expect(vocab).to_have_value("256,000")
        expect(visitor.alert).to_have_count(0)


def test_one_tap_takes_a_width_with_heads_that_suit_it(visitor):
    visitor.open()
    visitor.field("width").fill("256")
    visitor.alert.get_by_role("button", name="Keep it, and set heads to 4").click()
    expect(visitor.field("heads")).to_have_value("4")
    visitor.sees("gpt2", width=256, heads=4)


def test_bad_links_are_named_and_their_text_stays_text(visitor):
    visitor.open("#model=gpt2-xl&vocb=5")
    expect(visitor.alert).to_contain_text('Did you mean "vocab"?')
    visitor.sees("gpt2-xl")
    markup = "<img src=x onerror=alert(1)>"
    for link in (f"model={markup}", f"vocab={markup}", "<img>=1", "__proto__=%E0%A4%A"):
        visitor.follow("model=gpt2-medium")
        expect(visitor.alert).to_have_count(0)
        visitor.follow(link)
        expect(visitor.alert).to_contain_text("<img" if "<img" in link else "__proto__")
        expect(visitor.locator("img[onerror]")).to_have_count(0)
        visitor.sees("gpt2-medium")

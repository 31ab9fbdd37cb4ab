"""The picture in a real page: what is painted, and how it is used."""

import pytest
from playwright.sync_api import expect

AREAS = """(panel) => [...panel.querySelectorAll("rect[data-key]")].map((mark) => {
  const { width, height } = mark.getBoundingClientRect();
  return [mark.dataset.key, width * height];
})"""
COUNT_GLIDES = """(panel) => {
  window.glides = 0;
  panel.addEventListener("transitionrun", (e) => { glides += e.propertyName === "transform" });
}"""
SMALLEST_TEXT = """(panel) => Math.min(...[...panel.querySelectorAll("text")].map(
  (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


def test_looking_inside_and_changing_the_model(visitor, page):
    visitor.open()
    panel = visitor.panel("picture")
    here = panel.locator("[data-focus]")
    page.wait_for_function("() => document.getAnimations().length === 0")
    areas = dict(panel.evaluate(AREAS))
    ratio = areas["embedding.tokens"] / areas["ffn.up.weight"]
    assert ratio == pytest.approx(50_257 / 3072, rel=0.01)

    panel.evaluate(COUNT_GLIDES)
    panel.get_by_label("Double layers").click()
    visitor.sees("gpt2", layers=24)
    page.wait_for_function("() => glides > 0")

    panel.locator('g[data-key="layers/9"]').click()
    expect(here).to_have_text("Layer 9 of 24")
    panel.locator('rect[data-key="ffn.down.weight"]').click()
    expect(here).to_have_text("Down matrix")
    panel.get_by_role("button", name="Down bias").press("Enter")
    expect(panel.locator("code")).to_have_text("layers.*.ffn.down.bias")
    page.wait_for_url("**picture.focus=layers/9/ffn.down.bias")
    panel.locator("nav button").first.press("Enter")
    expect(here).to_have_text("A custom GPT-2")
    expect(here).to_be_focused()

    page.emulate_media(reduced_motion="reduce")
    page.evaluate("glides = 0")
    panel.get_by_label("Halve layers").click()
    expect(panel.locator("h3").nth(1)).to_contain_text("12 layers")
    assert page.evaluate("glides + document.getAnimations().length") == 0

    page.set_viewport_size({"width": 320, "height": 700})
    visitor.follow("model=kimi-k2.5")
    visitor.panel("picture")
    expect(panel.locator(".narrow [data-focus]")).to_have_text("Kimi K2.5")
    assert panel.evaluate("(panel) => panel.scrollWidth") <= 320
    assert panel.evaluate(SMALLEST_TEXT) >= 11

from itertools import combinations

import pytest
from playwright.sync_api import expect

from paramlens.sources.configs import from_config
from paramlens.sources.links import to_link
from tests.samples import LLAMA, LLAMA_TOTAL


def test_pin_edit_add_remove_and_share(visitor):
    page = visitor.page
    visitor.open(f"#{to_link(from_config(LLAMA))}")
    visitor.sees_total(LLAMA_TOTAL)
    panel = visitor.panel("compare")
    shown, total = panel.locator(".compare-bars a"), panel.locator("tr[data-key=total]")
    panel.get_by_role("button", name="Pin this model").click()
    expect(shown).to_have_count(1)
    visitor.go("explore")
    visitor.field("layers").fill("33")
    visitor.sees(LLAMA, layers=33)
    visitor.panel("compare")
    expect(shown).to_have_text(["Your Llama config layers 32", "Your Llama config layers 33"])
    expect(total).to_contain_text("+218,112,000")

    for count, title in enumerate(["GPT-2 small", "Phi-4", "Kimi K2", "T5 small"], start=3):
        panel.get_by_role("button", name="Add a model").click()
        visitor.choose(title)
        expect(shown).to_have_count(count)
    expect(panel).to_contain_text("Remove one to pin another")
    panel.get_by_role("button", name="Tie the head").click()
    expect(total).to_contain_text("−525,336,576")
    panel.get_by_role("button", name="Back to the pinned").click()
    panel.get_by_role("button", name="Remove Phi-4").press("Enter")
    expect(shown).to_have_count(5)
    panel.get_by_role("button", name="Compare the others with GPT-2 small").click()
    expect(shown.first).to_have_text("GPT-2 small")

    link, before = page.evaluate("location.hash"), total.text_content()
    visitor.follow("model=gpt2&view=compare")
    expect(shown).to_have_count(4)
    visitor.follow(link)
    expect(total).to_have_text(before)
    page.set_viewport_size({"width": 320, "height": 700})
    panel.scroll_into_view_if_needed()
    panel.get_by_role("combobox", name="Differences from").select_option(label="Kimi K2")
    expect(total).to_contain_text("+1,026,283,769,600")
    table = panel.locator(".compare-table").first
    assert table.evaluate("(table) => table.scrollWidth <= table.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.full
def test_the_overview_by_pointer_and_keyboard(visitor):
    page = visitor.page
    page.emulate_media(reduced_motion="reduce")
    visitor.open()
    panel = visitor.panel("overview")
    panel.locator("[data-key=gemma-3-270m]").click()
    visitor.sees("gemma-3-270m")
    expect(panel.locator(".chosen")).to_have_text("Gemma 3 270M 63%")

    panel.get_by_role("link", name="Experts took over").press("Enter")
    expect(panel).to_contain_text("Release date")
    assert page.url.endswith(
        "#model=gemma-3-270m&view=overview&overview.share=experts&overview.by=date"
    )
    panel.get_by_role("button", name="Find a model").click()
    visitor.choose("DeepSeek-R1")
    expect(panel.locator(".chosen")).to_have_count(2)
    for width in (1280, 660, 320):
        page.set_viewport_size({"width": width, "height": 800})
        panel.scroll_into_view_if_needed()
        expect(panel.locator(".scale")).to_have_css("font-size", "11px" if width < 600 else "12px")
        boxes = panel.locator(".name").evaluate_all(
            "(names) => names.map((name) => name.getBoundingClientRect().toJSON())"
        )
        assert all(0 <= box["left"] < box["right"] <= width for box in boxes)
        for pair in combinations(boxes, 2):
            assert any(
                a["right"] <= b["left"] or a["bottom"] <= b["top"] for a, b in (pair, pair[::-1])
            )
    panel.locator("[data-picks]").press("Tab")
    page.keyboard.press("Enter")
    visitor.sees("deepseek-r1")

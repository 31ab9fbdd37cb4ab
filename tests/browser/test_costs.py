import pytest
from playwright.sync_api import expect


def test_costs_follow_the_options_and_the_model(visitor):
    visitor.page.set_viewport_size({"width": 320, "height": 640})
    visitor.open("#model=llama-3.1-8b&costs.precision=int4")
    panel = visitor.panel("costs")
    expect(panel).to_contain_text("4.02 GB of 4-bit weights and 1.07 GB of cache for 8,192 tokens")

    panel.get_by_text("The cache, and the work for one token").click()
    panel.get_by_role("button", name="131,072").first.press("Enter")
    expect(panel).to_contain_text("17.2 GB of cache for 131,072 tokens")
    expect(panel.get_by_label("Context")).to_have_value("131072")

    batch = panel.get_by_label("Batch")
    batch.fill("none")
    batch.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("batch")
    batch.fill("4")
    batch.press("Enter")
    expect(panel).to_contain_text("68.7 GB of cache for 4 sequences")

    panel.get_by_text("What these figures assume").click()
    expect(panel.get_by_text("a GiB is 1,024³")).to_be_visible()

    visitor.follow("model=llama-4-scout&costs.batch=1m")
    expect(visitor.panel("costs")).to_contain_text("36 layers keep a chunk of up to 8,192 tokens")
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.full
def test_planning_lora_and_a_run(visitor, page):
    visitor.open("#model=llama-3-8b&view=costs")
    panel = visitor.panel("costs")
    page.locator("[name=lora]").first.fill("16")
    expect(page.locator("[data-total]").first).to_have_attribute("data-total", "8037076992")
    page.locator("[name=lora_targets]").select_option("attention")
    expect(panel).to_contain_text("on attention trains 13.6 million parameters")

    panel.get_by_label("Tokens", exact=True).fill("36M")
    panel.get_by_label("Or tokens/s").wait_for()
    expect(panel).to_contain_text("36 million tokens")
    panel.get_by_label("Or tokens/s").fill("5k")
    expect(panel).to_contain_text("about 2 hours at 5,000 tokens a second")


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.full
def test_the_lora_fields_stand_under_the_answer_that_they_change(visitor, page, width):
    page.set_viewport_size({"width": width, "height": 667})
    visitor.open("#model=llama-3-8b&view=costs")
    question = visitor.panel("costs").locator("[data-key='To fine-tune it']")
    answer, rank = question.locator(".takeaway"), visitor.field("lora")
    expect(answer).to_contain_text("6.82 million")
    rank.click()
    rank.fill("8")
    expect(answer).to_contain_text("3.41 million")
    expect(answer).to_be_in_viewport()
    said, fold = answer.bounding_box(), question.locator("summary").bounding_box()
    assert said["y"] + said["height"] <= rank.bounding_box()["y"] < fold["y"]
    expect(rank).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("[data-key='To run it'] summary")).to_be_focused()
    visitor.follow("model=gpt2&lora=4&view=costs")
    expect(question.locator("[name=lora]").first).to_have_value("4")

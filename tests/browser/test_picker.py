"""The one model picker: for the page, for a comparison, and for a design to follow."""

import json

import pytest
from playwright.sync_api import expect

from paramlens.sources.presets import entries
from tests.samples import LLAMA, LLAMA_TEXT, LLAMA_TOTAL

FIRST_FOUND = """(box, queries) => queries.map((query) => {
  box.value = query;
  box.dispatchEvent(new Event("input"));
  return document.querySelector(".picker-found li").querySelector("b")?.textContent;
})"""


def paste(page, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+V")


def test_search_ranks_what_people_type(visitor, page):
    visitor.open()
    visitor.sees_engine("ready")
    box = visitor.picker()
    expect(page.locator(".picker-series a")).to_have_count(len(entries()))
    titles = [entry.title for entry in entries().values()]
    assert box.evaluate(FIRST_FOUND, titles) == titles
    assert box.evaluate(FIRST_FOUND, list(entries())) == titles
    firsts = {
        "GPT-2": "GPT-2 small",
        "mixtral 8×7b": "Mixtral 8x7B",
        "8x7b MIXTRAL": "Mixtral 8x7B",
        "gpt3 17": "GPT-3 175B",
        "qwen 3 0.6b": "Qwen3 0.6B",
        "llama 3 70": "Llama 3 70B",
    }
    assert box.evaluate(FIRST_FOUND, list(firsts)) == list(firsts.values())
    assert box.evaluate(FIRST_FOUND, ["deep seek"])[0].startswith("DeepSeek")
    found = page.locator(".picker-found b")
    box.fill("meta-llama/Meta-Llama-3.1-8B-Instruct")
    expect(page.locator(".picker-found li").first).to_contain_text("from Hugging Face")
    expect(found).to_have_text(["Llama 3.1 8B"])
    for nothing in ("???", "gpt 4", "lama"):
        visitor.choose(nothing)
        expect(page.locator("[data-found]")).to_contain_text("No preset")
        expect(found).to_have_count(0)
    expect(page.locator("[data-own-result]")).to_be_empty()


def test_a_preset_and_its_sizes_answer_before_the_engine(visitor, page):
    visitor.hold_the_engine()
    page.goto(visitor.site, wait_until="domcontentloaded")
    visitor.sees_engine("loading")
    visitor.choose("8x7b mixtral")
    visitor.sees_total(46_702_792_704)
    expect(page.locator("h1")).to_be_in_viewport()
    expect(page.locator(".dock [data-picks]")).to_contain_text("Mixtral 8x7B")
    expect(page.locator(".sizes span")).to_have_text(["8x7B", "8x22B"])
    visitor.field("tied").click()
    visitor.pick("mixtral-8x22b")
    visitor.sees("mixtral-8x22b", tied=1)

    visitor.choose("qwen3-0.6b")
    visitor.pick("qwen3-8b")  # It is untied, though the smaller one is tied.
    visitor.sees("qwen3-8b")
    visitor.go("compare", "overview")
    page.get_by_role("button", name="Show all").click()
    expect(page.locator(".gallery li")).to_have_count(len(entries()))
    card = page.locator(".gallery a[href='#model=t5-small']")
    card.click()
    visitor.sees("t5-small")
    expect(card).to_have_attribute("aria-current", "true")
    expect(card).to_be_in_viewport()
    visitor.sees_engine("loading")


def test_choosing_keeps_the_place_and_drops_the_last_models_options(visitor, page):
    options = "costs.context=32768&costs.batch=4&picture.focus=layers/9"
    visitor.open(f"#model=llama-3-8b&view=costs&{options}")
    panel = visitor.panel("costs")
    page.evaluate("scrollTo(0, 120)")
    visitor.picker()
    page.get_by_role("link", name="GPT-2 XL").click()
    expect(panel).to_contain_text("GPT-2 XL")
    assert page.url == f"{visitor.site}#model=gpt2-xl&view=costs&costs.batch=4"
    expect(panel).to_be_in_viewport()
    assert page.evaluate("scrollY") > 0


def test_a_second_paste_takes_the_place_of_the_first(visitor, page):
    visitor.open()
    visitor.sees_engine("ready")
    visitor.picker()
    paste(page, '{"model_type": "no such type"}')
    expect(visitor.alert).to_be_in_viewport()
    paste(page, LLAMA_TEXT)
    visitor.sees_total(LLAMA_TOTAL)
    expect(page.locator(".sizes")).to_have_count(0)
    visitor.picker()
    paste(page, json.dumps(LLAMA | {"num_hidden_layers": 2}))
    visitor.sees(LLAMA, layers=2)


@pytest.mark.full
def test_a_name_goes_into_the_link_the_comparison_and_the_image(visitor, page):
    name = "R&D, <b>v2</b>: 100%"
    small = "llama-3-8b:width=576:layers=17:heads=8"
    visitor.open(f"#model={small.replace(':', '&')}&view=compare&compare.models=gpt2,{small}")
    shown = visitor.panel("compare").locator(".compare-bars a")
    expect(shown).to_have_text(["GPT-2 small", "Custom Llama, 17 × 576"])
    visitor.picker()
    page.get_by_label("Name this model").fill(name)
    page.keyboard.press("Enter")
    expect(shown).to_have_text(["GPT-2 small", name])
    page.reload()
    expect(shown).to_have_text(["GPT-2 small", name])
    visitor.go("explore")
    visitor.field("layers").fill("4")
    visitor.sees("llama-3-8b", width=576, layers=4, heads=8)
    expect(page.locator(".dock [data-picks]")).to_contain_text(name)
    page.locator("[data-shares=bar]").click()
    expect(page.locator("[data-share=alt]")).to_contain_text(name)
    expect(page.locator("[data-share=link]")).to_contain_text("title=R%26D")


@pytest.mark.full
def test_a_model_that_is_removed_from_a_comparison_stays_out(visitor, page):
    visitor.open("#view=compare")
    panel = visitor.panel("compare")
    shown, add = panel.locator(".compare-bars a"), panel.get_by_role("button", name="Add a model")
    add.click()
    visitor.choose("Llama 3 8B")
    expect(shown).to_have_count(2)
    panel.get_by_role("button", name="Remove GPT-2 small").click()
    expect(shown).to_have_text(["Llama 3 8B"])
    add.click()
    visitor.picker().press_sequentially("mistral 7")
    expect(page.locator(".picker-found a").first).to_be_visible()
    for key in ("ArrowDown", "ArrowUp", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(shown).to_have_text(["Llama 3 8B", "Mistral 7B"])
    add.click()
    visitor.picker().fill(LLAMA_TEXT)
    expect(shown.last).to_have_text("Your Llama config")
    visitor.sees("gpt2")


@pytest.mark.full
def test_in_an_embed_keys_pass_over_the_menu_and_enter_adds_one(visitor, page):
    visitor.open("embed.html#view=compare&compare.models=gpt2,gpt2-xl")
    panel = visitor.panel("compare")
    menu = panel.get_by_role("combobox", name="Add a model")
    for _ in range(3):
        menu.press("ArrowDown")
    title = menu.locator(":checked").inner_text()
    menu.press("Enter")
    expect(panel.locator(".compare-bars a")).to_have_text(["GPT-2 small", "GPT-2 XL", title])


@pytest.mark.full
def test_a_design_is_shaped_like_a_language_model_or_a_config(visitor, page):
    visitor.open("#view=design")
    panel = visitor.panel("design")
    like = panel.get_by_role("button", name="Shaped like")
    like.click()
    listed = page.locator(".picker-series")
    expect(listed.first).to_contain_text("Llama 3")
    expect(listed.get_by_text("Whisper").or_(listed.get_by_text("ViT"))).to_have_count(0)
    visitor.choose("Qwen3 8B")
    expect(like).to_have_text("Qwen3 8B")
    like.click()
    visitor.picker().fill(LLAMA_TEXT)
    expect(panel.locator(".takeaway")).to_contain_text("Llama shapes")
    like.click()
    page.get_by_role("button", name="This GPT-2").click()
    expect(panel.locator(".takeaway")).to_contain_text("GPT-2 shapes")
    visitor.sees("gpt2")


@pytest.mark.full
def test_a_pasted_config_is_completed_with_enter_and_the_line_that_is_asked_for(visitor, page):
    visitor.open()
    box = visitor.picker()
    paste(page, "n_layer = 6\nn_head = 6\nn_embd = 384\nblock_size = 256")
    expect(visitor.alert).to_contain_text("Add `vocab_size = N`", timeout=90_000)
    box.press("Enter")
    box.press_sequentially("vocab_size = 65")
    count = page.get_by_role("button", name="Count this text")
    expect(count).to_have_css("border-top-style", "solid")
    count.click()
    visitor.sees_total(10_770_816)


def test_back_closes_the_picker_and_is_never_spent_on_a_closed_one(visitor, page):
    visitor.open("#model=gpt2-xl")
    visitor.sees("gpt2-xl")
    box = visitor.picker()
    page.go_back()
    expect(box).to_be_hidden()
    visitor.sees("gpt2-xl")
    visitor.choose("llama-3-8b")
    visitor.sees("llama-3-8b")
    visitor.picker().press("Escape")
    page.go_back()
    visitor.sees("gpt2-xl")


@pytest.mark.parametrize("address", ["learn.html", "paramlens.html#view=learn"])
@pytest.mark.full
def test_the_lesson_leads_to_the_picker(visitor, page, address):
    visitor.open(address)
    page.get_by_role("link", name="Choose a model").click()
    expect(visitor.locator("[data-picker]")).to_be_visible()
    visitor.choose("llama-3-8b")
    visitor.sees("llama-3-8b")
    expect(visitor.locator(".figure .total")).to_be_in_viewport()
    assert "picker" not in page.url

from playwright.sync_api import expect


def test_a_reader_sweeps_tries_a_crossing_and_explains_a_number(visitor):
    visitor.open()
    sweep = visitor.panel("sweep")
    sweep.locator(".tokenizer", has_text="Gemma 3").click()
    visitor.sees("gpt2", vocab=262_144)
    expect(sweep.locator(".current")).to_contain_text("262,144")
    visitor.go("explore")
    visitor.field("layers").fill("6")
    expect(visitor.panel("sweep").locator(".takeaway")).to_contain_text("54,353")

    visitor.follow("model=gpt2")
    visitor.panel("sweep").get_by_label("Vary").select_option("layers")
    sweep.get_by_role("button", name="Counts").click()
    expect(sweep.locator(".counts .band", has_text="Total")).to_be_visible()
    sweep.get_by_role("button", name="Attention overtakes embeddings").press("Enter")
    visitor.sees("gpt2", layers=17)
    assert "sweep.key=layers" in visitor.page.url

    visitor.follow("model=gpt2")
    explain = visitor.panel("explain")
    explain.get_by_role("button", name="117M").click()
    expect(explain.locator("tfoot")).to_contain_text("Inference")
    explain.get_by_label("The number that you saw").fill("163,009,536")
    expect(explain.locator(".takeaway")).to_contain_text("without QKV bias")
    explain.get_by_label("The number that you saw").fill("150M")
    expect(explain.locator(".takeaway")).to_contain_text("None of")

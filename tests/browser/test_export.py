import json

from playwright.sync_api import expect

import paramlens


def test_a_model_is_taken_away_after_a_refusal(visitor, page):
    def downloaded():
        with page.expect_download() as download:
            panel.locator("[data-download]").click()
        return download.value.suggested_filename, download.value.path().read_text()

    visitor.open("#model=gpt2&vocab=128000&qkv_bias=0")
    visitor.sees_engine("ready")
    panel = visitor.panel("export")
    expect(panel).to_contain_text("cannot express a model with no QKV bias")

    panel.get_by_text("Export as GPT-Neo").click()
    name, text = downloaded()
    assert name == "config.json"
    visitor.sees_total(paramlens.count(json.loads(text)).total)

    panel.get_by_role("button", name="Raschka’s GPT", exact=True).click()
    panel.get_by_text("Use an untied head").click()
    visitor.sees("gpt2", vocab=128_000, qkv_bias=0, tied=0)
    assert '"vocab_size": 128000' in downloaded()[1]

    page.set_viewport_size({"width": 320, "height": 640})
    panel.get_by_role("button", name="CSV").click()
    expect(panel).to_contain_text("128000 x 768")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

from playwright.sync_api import expect


def test_a_model_under_150m_with_a_128k_vocabulary(visitor):
    visitor.page.set_viewport_size({"width": 320, "height": 700})
    visitor.open()
    panel = visitor.panel("design")
    panel.get_by_label("Vocabulary").fill("128k")
    expect(panel).to_contain_text("with a vocabulary of 128,000")
    shapes = panel.locator(".design-outline")
    listed = shapes.all_inner_texts()

    panel.get_by_role("link", name="13 layers, 640 wide").press("Enter")
    visitor.sees("gpt2", vocab=128_000, width=640, layers=13, heads=10)
    expect(panel.locator("[aria-current=true]")).to_contain_text("13 layers, 640 wide")
    expect(shapes).to_have_text(listed)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 320

    panel.get_by_role("link", name="Export").click()
    expect(visitor.locator("[data-section=export]")).to_be_in_viewport()
    visitor.sees("gpt2", vocab=128_000, width=640, layers=13, heads=10)

    visitor.page.go_back()
    panel.get_by_text("Fix other settings").click()
    panel.get_by_label("Width", exact=True).fill("2048")
    expect(panel).to_contain_text("the token table alone is 262M")
    panel.get_by_role("button", name="Free the width").click()
    expect(shapes).to_have_text(listed)

    panel.get_by_label("Budget", exact=True).fill("lots")
    expect(panel.get_by_role("alert")).to_contain_text("such as 150M")
    expect(shapes).to_have_text(listed)

from playwright.sync_api import expect

PHONE = {"width": 375, "height": 700}
SIZED_FIELDS = ".field[data-sized]"


def test_a_factor_is_defined_and_lights_its_setting_and_its_edge(visitor, page):
    visitor.open()
    edge = visitor.panel("picture").locator(".picture-edge[data-factor=vocab]").first
    expect(edge).to_have_css("visibility", "hidden")
    page.locator("var[data-factor=vocab]").first.click()
    page.mouse.move(0, 0)
    expect(page.locator(".definition")).to_contain_text("Vocabulary: how many")
    expect(page.locator(SIZED_FIELDS)).to_have_attribute("data-field", "vocab")
    expect(edge).to_have_css("visibility", "visible")

    page.locator("[data-table] [data-part=attention] button").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".definition")).to_contain_text("Layers: how many")
    expect(page.locator(SIZED_FIELDS)).to_have_attribute("data-field", "layers")
    page.keyboard.press("Escape")
    expect(page.locator(".definition")).to_be_empty()


def test_terms_are_defined_on_a_phone_without_widening_it(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open("#model=mixtral-8x7b")
    visitor.sees("mixtral-8x7b")
    for term, said in (
        (".figure .callouts [data-part=rest]", "Norms: "),
        (".figure .labels [data-part=attention]", "(QKV)"),
        (".figure .active p", "Active: "),
    ):
        page.locator(term).click()
        expect(page.locator(".definition")).to_contain_text(said)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    labels = page.locator(".figure .labels").inner_text()
    assert "45.1B" in labels
    assert "%" not in labels


def test_a_change_that_adds_nothing_says_why_and_moves_no_control(visitor, page):
    def tops():
        return page.locator(".workbench [type=range]:visible").evaluate_all(
            "(all) => all.map((e) => e.getBoundingClientRect().top + scrollY)"
        )

    page.set_viewport_size(PHONE)
    visitor.open()
    visitor.sees_engine("ready")
    before = tops()
    visitor.field("heads").fill("6")
    expect(page.locator("[data-field=heads] .effect")).to_contain_text("heads only split")
    assert tops() == before
    visitor.field("layers").fill("13")
    expect(page.locator(".effect")).to_contain_text("+7,087,872")
    assert tops() == before
    visitor.field("heads").fill("12")
    visitor.field("layers").fill("12")
    expect(page.locator("[data-field=layers] .effect")).to_contain_text("−7,087,872")

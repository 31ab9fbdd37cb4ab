"""What all panels have in common: their options are part of the link."""

import pytest
from playwright.sync_api import expect


@pytest.mark.full
def test_options_live_in_the_address_and_outlast_the_model(visitor, page):
    visitor.open("#view=design&design.budget=300M")
    panel = visitor.panel("design")
    expect(panel).to_be_in_viewport()
    budget = panel.locator("[data-option='design.budget']")
    expect(budget).to_have_value("300M")

    budget.fill("<b>lots</b>")
    expect(panel.get_by_role("alert")).to_contain_text("<b>lots</b>")
    expect(panel.locator(".strip").first).to_be_visible()
    budget.fill("1B")
    expect(panel.get_by_role("alert")).to_have_count(0)
    visitor.choose("gpt2-xl")
    expect(page).to_have_url(f"{visitor.site}#model=gpt2-xl&view=design&design.budget=1B")

    page.go_back()
    page.go_back()
    expect(visitor.panel("design").locator("[data-option='design.budget']")).to_have_value("300M")


def test_panels_cost_nothing_until_the_engine_is_ready(visitor):
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    release = visitor.hold_the_engine()
    visitor.page.goto(visitor.site, wait_until="domcontentloaded")
    visitor.sees_engine("loading")
    assert not [url for url in requests if "/late-" in url]
    release()
    visitor.panel("costs")
    assert len([url for url in requests if "/late-" in url]) == 1

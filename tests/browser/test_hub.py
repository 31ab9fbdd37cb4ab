"""A model on the Hub, in the page. The Hub is a mock, and its storage a loopback server."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.checkpoints.files import TOTAL
from tests.hub.fake_hub import CORS, GIGANTIC, FakeHub, refusal, serving, small_llama

HUB = "https://huggingface.co"


@pytest.fixture
def hub(page):
    fake = FakeHub({"org/small": small_llama(), "org/shards": small_llama(shards=15)})

    def answer(route):
        request = route.request
        status, headers, start, length = fake.reply(
            urlsplit(request.url).path, request.all_headers()
        )
        route.fulfill(status=status, headers=CORS | headers, body=start.ljust(length, b"\0"))

    fake.answer = answer
    page.route(f"{HUB}/**", answer)
    return fake


def ask(visitor, text):
    visitor.choose(text)


def test_a_name_or_an_address_opens_a_model_and_its_link_needs_no_hub(visitor, page, hub):
    visitor.open()
    visitor.sees_engine("ready")
    assert hub.asked == []
    ask(visitor, "org/shards")
    visitor.sees_total(TOTAL)
    expect(visitor.locator("h1")).to_be_in_viewport()
    expect(visitor.panel("checkpoint")).to_contain_text("in 15 safetensors files")
    for _, headers in hub.asked:
        assert not {"authorization", "cookie", "referer"} & {k for k in headers if headers[k]}

    ask(visitor, f"{HUB}/org/small/tree/main")
    expect(visitor.locator(".figure")).to_contain_text("org/small")
    hub.asked.clear()
    page.reload()
    expect(visitor.panel("checkpoint")).to_contain_text("in one safetensors file")
    assert hub.asked == []


@pytest.mark.full
def test_each_failure_is_named_and_the_figure_stays(visitor, page, hub):
    visitor.open("#model=gpt2-xl")
    for text, reply, cause in [
        ("org/nothing", None, "missing or private"),
        ("org/<img>", None, "does not name a model"),
        ("org/small@old", None, 'no revision "old"'),
        ("org/small", refusal(429), "rate limit"),
    ]:
        hub.interfere = lambda path, reply=reply: reply
        ask(visitor, text)
        expect(visitor.alert).to_contain_text(cause)
        expect(visitor.alert).to_be_in_viewport()
        expect(visitor.picker()).to_have_value(text)
    page.route(f"{HUB}/**", lambda route: route.abort("internetdisconnected"))
    ask(visitor, "org/small")
    expect(visitor.alert).to_contain_text("You may be offline")
    visitor.sees("gpt2-xl")


@pytest.mark.full
def test_a_gated_model_offers_its_preset_even_if_the_error_has_no_headers(visitor, hub):
    hub.repos["meta-llama/Llama-3.2-1B-Instruct"] = small_llama(gated=True)
    hub.interfere = lambda path: "/resolve/" in path and refusal(401)
    visitor.open()
    ask(visitor, "hf:meta-llama/Llama-3.2-1B-Instruct")
    expect(visitor.alert).to_contain_text("is gated")
    expect(visitor.alert).to_contain_text("config.json")
    visitor.alert.get_by_role("button", name="Llama 3.2 1B").click()
    visitor.sees("llama-3.2-1b")
    expect(visitor.alert).to_have_count(0)


@pytest.mark.full
def test_cancel_stops_it_and_a_late_answer_replaces_nothing(visitor, page, hub):
    held, stopped = [], []
    page.route(f"{HUB}/**/model-00014-*", lambda route: held.append(route))
    page.on("requestfailed", lambda request: stopped.append(request.url))
    visitor.open()
    result = visitor.locator("[data-own-result]")
    ask(visitor, "org/shards")
    expect(result).to_contain_text("file 15 of 15")
    result.get_by_role("button", name="Cancel").click()
    expect(result).to_have_text("Cancelled.")

    ask(visitor, "org/shards")
    expect(result).to_contain_text("file 15 of 15")
    assert any("00014" in url for url in stopped)
    page.keyboard.press("Escape")
    visitor.pick("gpt2-xl")
    visitor.sees("gpt2-xl")
    hub.answer(held[1])
    expect(result).to_contain_text("Show it")
    visitor.sees("gpt2-xl")
    result.get_by_role("button").click()
    visitor.sees_total(TOTAL)


# The loopback storage is not among the hosts that the page's policy allows.
@pytest.mark.browser_context_args(bypass_csp=True)
@pytest.mark.full
def test_storage_is_reached_with_no_preflight_and_a_whole_file_is_stopped(visitor, hub):
    with serving(hub) as hub.storage:
        visitor.open()
        ask(visitor, "org/small")
        visitor.sees_total(TOTAL)
        assert any("/stored/" in path for path, _ in hub.asked)
        hub.repos["org/small"].files["model.safetensors"] = GIGANTIC
        hub.ignores_ranges = True
        ask(visitor, "org/small")
        expect(visitor.alert).to_contain_text("ignores range requests")
        assert hub.sent < 100_000_000  # No more than the buffers on the way hold.

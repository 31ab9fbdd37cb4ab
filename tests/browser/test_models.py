"""Presets, and configs of one's own."""

import json
import re

import pytest
from playwright.sync_api import expect

from paramlens.sources.configs import from_config
from paramlens.sources.links import to_link
from tests.reference.record import RECORDED, read_lines
from tests.samples import LLAMA, LLAMA_TEXT, LLAMA_TOTAL


def pick_file(visitor, content):
    file = {"name": "config.json", "mimeType": "application/json", "buffer": content}
    visitor.locator("[type=file]").set_input_files(file)


def test_with_no_assets_a_gallery_pick_leaves_the_last_figure(visitor, page):
    page.route(re.compile("/assets/(?!page-|catalogue-)"), lambda route: route.abort())
    visitor.open()
    visitor.sees_engine("failed")
    visitor.choose("DeepSeek-V3")
    expect(visitor.locator(".figure .badge")).to_have_text("Last valid figure")
    visitor.sees("gpt2")


def test_settings_follow_the_family(visitor):
    visitor.open()
    expect(visitor.field("experts")).to_be_hidden()
    visitor.follow("model=deepseek-v3")
    visitor.field("experts_per_token").fill("4")
    expect(visitor.locator(".figure .active")).to_contain_text("4 of 256 experts")
    expect(visitor.locator(".figure [data-slot=notes]")).to_contain_text("prediction")
    visitor.follow("model=mamba-2.8b&heads=4")
    expect(visitor.alert).to_contain_text('no setting "heads"')
    expect(visitor.field("heads")).to_be_hidden()
    visitor.follow("model=llama-3-8b")
    visitor.sees("llama-3-8b")


def test_an_embedded_gallery_model_needs_no_runtime(visitor):
    visitor.open("embed.html#model=qwen3-0.6b&tied=0")
    visitor.sees("qwen3-0.6b", tied=0)
    visitor.sees_engine("idle")
    expect(visitor.locator(".sizes :checked")).to_have_value("qwen3-0.6b")


def test_a_picked_file_stays_in_the_browser_and_its_link_restores_it(visitor, page):
    visitor.open()
    visitor.sees_engine("ready")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    pick_file(visitor, LLAMA_TEXT.encode())
    visitor.sees_total(LLAMA_TOTAL)
    visitor.field("layers").fill("16")
    visitor.sees(LLAMA, layers=16)
    assert [url for url in requests if not url.startswith(f"{visitor.site}assets/")] == []
    link = page.evaluate("location.href")
    page.goto("about:blank")
    page.goto(link.replace("#", "embed.html#"))
    visitor.sees(LLAMA, layers=16)


def test_a_renamed_type_is_counted_as_its_class(visitor):
    visitor.open()
    pick_file(visitor, json.dumps(LLAMA | {"model_type": "acme"}).encode())
    visitor.sees_total(LLAMA_TOTAL)
    expect(visitor.locator("[data-slot=notes]").first).to_contain_text("the class that it names")


@pytest.mark.full
def test_dropping_and_pasting(visitor, page, dist):
    page.goto((dist / "paramlens.html").as_uri())
    transfer = page.evaluate_handle(
        """(text) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File(["{}"], "tokenizer.json"));
          transfer.items.add(new File([text], "config.json"));
          return transfer;
        }""",
        LLAMA_TEXT,
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": transfer})
    visitor.sees_total(LLAMA_TOTAL)
    tied = LLAMA | {"tie_word_embeddings": True}
    visitor.picker().fill(f"```\nLlamaConfig {json.dumps(tied)}\n```")
    visitor.sees(tied)
    page.go_back()
    visitor.sees_total(LLAMA_TOTAL)


@pytest.mark.full
def test_every_encoding_is_read_by_the_trimmed_runtime(visitor):
    visitor.open()
    encodings = (
        "utf-8-sig",
        "utf-16",
        "utf-16-le",
        "utf-16-be",
        "utf-32",
        "utf-32-le",
        "utf-32-be",
    )
    for layers, encoding in enumerate(encodings):
        config = LLAMA | {"num_hidden_layers": layers}
        pick_file(visitor, json.dumps(config).encode(encoding))
        visitor.sees(config)


@pytest.mark.full
def test_a_wrong_file_is_named_and_the_figure_stays(visitor):
    visitor.open("#model=gpt2-xl")
    for content, cause in [
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        (b'{"model_type": "<img src=x>"}', 'model type "<img src=x>"'),
        (b"[" * 500_000, "32 levels"),
        (b" " * 9_000_000, "over 4 MB"),
        (b"", "empty"),
    ]:
        pick_file(visitor, content)
        expect(visitor.alert).to_contain_text(cause)
        expect(visitor.alert).to_be_in_viewport()
        visitor.sees("gpt2-xl")
    visitor.sees_engine("ready")


@pytest.mark.parametrize("share", [pytest.param(1, marks=pytest.mark.full), 6])
def test_families_count_the_same_in_the_browser(visitor, share):
    visitor.open()
    for file in sorted(RECORDED.iterdir())[::share]:
        case = read_lines(file)[0]
        visitor.follow(to_link(from_config(case["config"])))
        visitor.sees_total(sum(case["roles"].values()))

"""A checkpoint's link, in the page."""

import pytest
from playwright.sync_api import expect

from paramlens.sources.links import to_link
from paramlens.sources.locate import load
from tests.checkpoints.files import CONFIG, TOTAL, VOCAB, WIDTH, llama, write_safetensors


def test_the_bridge_is_shown_while_the_checkpoint_describes_the_model(visitor, tmp_path):
    tensors = llama() | {"lm_head.weight": ("F16", VOCAB, WIDTH)}
    path = write_safetensors(tmp_path / "a" / "model.safetensors", tensors, CONFIG)
    visitor.page.set_viewport_size({"width": 320, "height": 700})
    visitor.open(f"#{to_link(load(path))}")
    visitor.sees_total(TOTAL)
    visitor.locator("[data-goes=checkpoint]").click()
    expect(visitor.locator(".bridge")).to_be_in_viewport()
    panel = visitor.panel("checkpoint")
    expect(panel.locator(".bridge strong")).to_have_text(["1,344,768", "−81,920", "1,262,848"])
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 320

    visitor.field("tied").click()
    visitor.sees_total(1_344_768)
    expect(panel).to_be_hidden()
    expect(visitor.locator("[data-goes=checkpoint]")).to_be_hidden()
    visitor.field("tied").click()
    expect(panel).to_be_visible()

    alone = write_safetensors(tmp_path / "b" / "model.safetensors", {"odd": ("F16", 3, 4)})
    visitor.follow(to_link(load(alone)))
    visitor.sees_total(12)
    expect(visitor.panel("checkpoint")).to_contain_text("Unclassified")
    expect(visitor.page.get_by_text("Make it your own")).to_be_hidden()


@pytest.mark.full
def test_a_role_and_the_heads_are_chosen_in_the_panel_and_kept_in_the_link(visitor, tmp_path):
    tensors = llama() | {f"model.layers.{n}.memory.weight": ("F16", 7, 5) for n in range(2)}
    visitor.open(f"#{to_link(load(write_safetensors(tmp_path / 'a/own.safetensors', tensors)))}")
    visitor.sees_total(TOTAL + 70)
    panel = visitor.panel("checkpoint")
    visitor.locator("[data-goes=checkpoint]").click()
    panel.get_by_label("memory").select_option(label="Router")
    expect(panel.locator(".bytes")).not_to_contain_text("Unclassified")
    visitor.page.reload()
    visitor.locator("[data-goes=checkpoint]").click()
    expect(panel.get_by_label("memory")).to_have_value("model.layers.*.memory=router")

    visitor.follow(to_link(load(write_safetensors(tmp_path / "b/own.safetensors", llama()))))
    visitor.sees_total(TOTAL)
    expect(visitor.field("heads")).to_be_hidden()
    visitor.panel("checkpoint").get_by_label("Heads").select_option("4")
    expect(visitor.field("heads")).to_have_value("4")
    visitor.field("tied").click()
    visitor.sees_total(TOTAL + VOCAB * WIDTH)

"""The lesson's text, and the views that it is made of."""

import re

import pytest

from paramlens.errors import ModelError
from paramlens.features.registry import VIEWS
from paramlens.features.tally.ledger import STAGES, ledger_of
from paramlens.features.tally.squares import one_layer, whole_model
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.sources.links import from_params
from paramlens.sources.presets import preset, presets
from paramlens_site.lesson import SOURCE, read_lesson

NAMES = r"GPT-[23]|Gemma 3|Llama 3"
PLAIN = {"model": "gpt2", "tied": "0", "qkv_bias": "0"}


def typed_digits(text):
    prose = re.sub(r"(?s)```paramlens.*?```|`paramlens:.*?`", "", text)
    captions = re.findall(r"(?m)^(?:caption|headline|open|title):.*", text)
    return re.findall(r"\d+", re.sub(NAMES, "", " ".join([prose, *captions])))


def drawn(view, params, **options):
    return draw_panel(from_params(params), Options(view, options), strict=True)["body"]


def test_no_number_is_typed():
    text = SOURCE.read_text("utf-8")
    assert typed_digits(text) == []
    assert typed_digits(text.replace("`paramlens: gpt2 | width`", "768", 1)) == ["768"]


def test_the_numbers_that_are_spelled_out_are_true():
    entries = ledger_of(from_params(PLAIN), "layers").entries
    assert entries["attention"].working.startswith("12 layers × (4 squares +")
    assert entries["ffn"].working.startswith("12 layers × (8 squares +")
    tables = sum(entries[stage].built for stage in ("tokens", "positions", "head"))
    assert 0.45 < tables / sum(entry.built for entry in entries.values()) < 0.5


def test_the_tally_runs_up_to_gpt2_with_one_control_at_a_time():
    steps = {step.name: step.figure for step in read_lesson().steps}
    totals = {
        "token": "768",
        "table": "38,597,376",
        "head": "77,194,752",
        "positions": "77,981,184",
        "attention": "80,341,248",
        "feed-forward": "85,063,680",
        "layers": "163,009,536",
        "tying": "124,412,160",
        "bias": "124,439,808",
    }
    assert {name: re.search("<strong>(.*?)<", steps[name])[1] for name in totals} == totals
    assert "163,009,536</strong> <span>in this model" in steps["layers"]
    for figure in steps.values():
        assert len(re.findall('class="segmented"|data-field=|data-follows-sliders', figure)) <= 1
    assert "124" not in steps["first-guess"]
    # In paramlens.html a step is a `view`, so it must not have the name of one.
    assert steps.keys().isdisjoint([*VIEWS, "learn", "settings", "models"])


def test_every_preset_is_tallied_whole_and_to_scale_or_refused():
    tallied = 0
    for model in presets().values():
        try:
            ledger = ledger_of(model, "layers")
        except ModelError:
            continue
        tallied += 1
        assert ledger.total == model.inventory.total
        area = sum(box.width * box.height for box in whole_model(model, ledger, "none"))
        norms = model.inventory.roles["norm"]
        assert area * ledger.square == pytest.approx(ledger.total - norms, rel=1e-4), model.name
        area = sum(box.width * box.height for box in one_layer(model, ledger, "none"))
        tensors = ledger.entries["attention"].tensors + ledger.entries["ffn"].tensors
        layer = sum(tensor.total // tensor.count for tensor in tensors)
        assert area * ledger.square == pytest.approx(layer, rel=0.01), model.name
        for stage in STAGES:
            assert draw_panel(model, Options("tally", {"upto": stage}), strict=True)
    assert tallied > 50


@pytest.mark.parametrize("layers", ["0", "1", "3"])
@pytest.mark.parametrize("tied", "01")
def test_a_toy_has_a_cell_for_each_parameter(layers, tied):
    toy = {"model": "gpt2", "vocab": "5", "context": "3", "width": "4", "heads": "1"}
    toy |= {"layers": layers, "tied": tied}
    grids = re.findall(r"--rows:(\d+);--columns:(\d+)", drawn("tally", toy, show="cells"))
    assert sum(int(r) * int(c) for r, c in grids) == from_params(toy).inventory.total
    assert all(drawn("tally", toy, upto=stage) for stage in STAGES)


@pytest.mark.parametrize(
    ("view", "model", "options", "cause"),
    [
        ("tally", "t5-small", {}, "layers are all alike"),
        ("tally", "gpt2", {"show": "cells"}, "5,000 parameters at most"),
        ("tally", "gpt2", {"key": "width"}, "tally.values"),
        ("tally", "gpt2", {"key": "heads", "values": "7"}, "divi"),
        ("guess", "mamba-2.8b", {}, "nearly all tables"),
    ],
)
def test_what_cannot_be_drawn_is_refused(view, model, options, cause):
    with pytest.raises(ModelError, match=cause):
        draw_panel(preset(model), Options(view, options), strict=True)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("10", "70", "on attention: you said 60%, and it is 23%"),
        ("70", "10", "on attention: you said 60%, and it is 23%"),
        ("30", "55", "Well guessed"),
    ],
)
def test_a_guess_meets_the_truth(first, second, verdict):
    assert verdict in drawn("guess", {"model": "gpt2"}, show="answer", first=first, second=second)

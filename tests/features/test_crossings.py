"""Crossings, against trying every value in turn."""

from itertools import combinations

import pytest

from paramlens import ModelError
from paramlens.features.sweep.crossings import crossings
from paramlens.features.sweep.sweep import VocabLine, curve_of
from paramlens.model import fields as f
from paramlens.model.editing import edit
from paramlens.model.parts import GROUPS, total_of
from paramlens.model.settings import SETTINGS, Number
from paramlens.sources.configs import from_config
from paramlens.sources.presets import entries, preset
from tests.reference.record import RECORDED, read_lines
from tests.samples import one_in


def searched(model, key, low=None, high=None):
    curve = curve_of(model, SETTINGS[key], *(n if n is None else str(n) for n in (low, high)))
    return sorted(crossing[:3] for crossing in crossings(curve))


def by_brute_force(model, key, low, high):
    found, leaders = [], {}
    for value in range(low, high + 1):
        try:
            edited = edit(model, {key: value})
        except ModelError:
            continue
        if model.has(f.head_dim) and not edited.values[f.head_dim]:
            continue
        inventory = edited.inventory
        held = {part: total_of(inventory, part) for part in GROUPS}
        leads = [(a, b) if held[a] > held[b] else (b, a) for a, b in combinations(held, 2)]
        leads = [(a, b) for a, b in leads if held[a] != held[b]]
        over_half = 2 * (held["embeddings"] + held["head"]) > inventory.total
        leads.append(("tables", "body") if over_half else ("body", "tables"))
        for ahead, behind in leads:
            if leaders.get(frozenset((ahead, behind))) == behind:
                found.append((value, ahead, behind))
            leaders[frozenset((ahead, behind))] = ahead
    return sorted(found)


def assert_exact_in_every_setting(model, most):
    for key in model.settings:
        if isinstance(setting := SETTINGS[key], Number):
            # No experts at all is another kind of model, where sliders and sweeps do not go.
            low = model.values[f.experts_per_token] if key == "experts" else setting.limits[0]
            high = low + most
            try:
                found = searched(model, key, low, high)
            except ModelError:
                found = []
            assert found == by_brute_force(model, key, low, high), (key, model.blueprint.data)


def test_gpt2_crosses_where_arithmetic_says():
    # A layer has 2,362,368 in attention and 4,722,432 in feed-forward; the tables 39,383,808.
    assert searched(preset("gpt2"), "layers", 1) == [
        (6, "body", "tables"),
        (9, "ffn", "embeddings"),
        (17, "attention", "embeddings"),
    ]
    assert searched(preset("gpt2"), "vocab") == [
        ((28_348_416 - 786_432) // 768 + 1, "embeddings", "attention"),
        ((56_669_184 - 786_432) // 768 + 1, "embeddings", "ffn"),
        (109_727, "tables", "body"),
    ]


@pytest.mark.parametrize(
    ("name", "key", "high"),
    [
        ("gpt2", "width", 4000),
        ("mamba-2.8b", "width", 1500),
        ("nemotron-3-nano", "layers", 400),
        ("qwen3.5-0.8b", "layers", 400),
        ("gemma-4-e2b", "layers", 300),
        ("deepseek-v3", "dense_layers", 128),
        ("vit-base", "patch", 224),
        ("vit-base", "image", 4000),
        ("llama-3-8b", "heads", 600),
    ],
)
def test_curved_and_stepped_counts(name, key, high):
    low = SETTINGS[key].limits[0]
    assert searched(preset(name), key, low, high) == by_brute_force(preset(name), key, low, high)


@pytest.mark.parametrize("name", ["gpt2", "llama-3-8b", "bert-base", "t5-small", "deepseek-v3"])
def test_a_billion_tokens_are_searched_and_agree_with_the_straight_line(name):
    found = searched(preset(name), "vocab", 1, 10**9)
    assert (VocabLine(preset(name)).tables_pass_half(), "tables", "body") in found


def test_parts_that_are_level_for_ever_never_cross():
    level = from_config({"model_type": "mpt", "expansion_ratio": 2, "n_heads": 1})
    pairs = [{ahead, behind} for _, ahead, behind in searched(level, "width", 1, 10**6)]
    assert {"attention", "ffn"} not in pairs
    assert {"attention", "embeddings"} in pairs


@pytest.mark.parametrize("file", sorted(RECORDED.iterdir())[::12], ids=lambda file: file.stem)
def test_some_families_in_every_setting(file):
    assert_exact_in_every_setting(from_config(read_lines(file)[0]["config"]), 120)


@pytest.mark.full
@pytest.mark.parametrize("name", one_in(8, sorted(file.stem for file in RECORDED.iterdir())))
def test_more_families_over_a_longer_range(name):
    for case in read_lines(RECORDED / f"{name}.jsonl")[:3]:
        assert_exact_in_every_setting(from_config(case["config"]), 300)


@pytest.mark.full
@pytest.mark.parametrize("name", one_in(6, entries()))
def test_some_presets_in_every_setting(name):
    assert_exact_in_every_setting(preset(name), 600)

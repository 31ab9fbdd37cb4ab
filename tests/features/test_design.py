"""The search keeps its promises: for every family, at any budget, whatever is pinned."""

import random
from bisect import bisect_right
from functools import cache
from itertools import pairwise
from math import ceil, sqrt

import pytest

from paramlens import ModelError
from paramlens.features.count.conventions import conventions
from paramlens.features.design.brief import COUNTS, Brief, Budget
from paramlens.features.design.grid import GRIDS
from paramlens.features.design.proportions import Proportions
from paramlens.features.design.search import design
from paramlens.features.design.shortfall import shortfall
from paramlens.model import fields as f
from paramlens.model.blueprint import Blueprint
from paramlens.model.editing import edit
from paramlens.sources.configs import from_config
from paramlens.sources.presets import preset, presets
from tests.reference.draws import rows_by_type
from tests.reference.record import usual_model
from tests.samples import one_in, rest_in_full

PINS = {
    "vocab": (1, 32_000, 128_000, 10**9),
    "tied": (0, 1),
    "width": (1, 768, 997, 4096),
    "layers": (0, 1, 12, 10**7),
    "heads": (1, 7, 32),
    "kv_heads": (1, 4),
    "head_dim": (64, 100),
    "ffn": (1, 3072),
    "experts": (0, 4, 64),
    "experts_per_token": (1, 100),
    "expert_ffn": (512,),
    "dense_layers": (0, 30),
}


def designs(name, limit, counts="total", **pins):
    return design(Brief(preset(name), pins), Budget(limit, counts))


@cache
def every_family():
    """A preset where there is one, and otherwise transformers' default config."""
    models = {model.family.model_type: model for model in presets().values()}
    for model_type in rows_by_type().keys() - models.keys():
        models[model_type] = usual_model(model_type)
    return dict(sorted(models.items()))


def spent(model, counts):
    inventory = model.inventory
    non_embedding = next(c.value for c in conventions(model) if c.key == "non_embedding")
    return dict(zip(COUNTS, (inventory.total, non_embedding, inventory.active), strict=True))[
        counts
    ]


def within_one_percent_anywhere(brief, budget):
    """Every width and every FFN width of every grid, at the greatest depth that fits."""
    family = Proportions(brief)

    def cost(*sizes):
        return spent(family.model(*sizes), budget.counts)

    for grid in GRIDS:
        for width in grid.widths(family):
            depths, inners = grid.layers(family, width), grid.inner_widths(family, width)
            if not grid.allows(family, width) or cost(width, depths[0], inners[0]) > budget.limit:
                continue
            if cost(width, depths[-1], inners[-1]) < 0.99 * budget.limit:
                continue
            for inner in inners:
                n = bisect_right(depths, budget.limit, key=lambda d: cost(width, d, inner))
                if n and cost(width, depths[n - 1], inner) >= 0.99 * budget.limit:
                    return True
    return False


def check_remedies(brief, budget):
    for _, key, value in shortfall(brief, budget).remedies:
        pins = {k: pin for k, pin in (brief.pins | {key: value}).items() if pin is not None}
        changed = Budget(pins.pop("budget", budget.limit), pins.pop("count", budget.counts))
        assert design(Brief(brief.like, pins), changed), (key, value)


def check_draw(like, draw, pinned, exhaustive):
    keys = [key for key in PINS if key in like.blueprint.settings]
    pins = {key: draw.choice(PINS[key]) for key in draw.sample(keys, pinned)}
    budget = Budget(int(10 ** draw.uniform(6, 12)), draw.choice(COUNTS))
    try:
        brief = Brief(like, pins)
    except ModelError:
        assert len(pins) > 1 or pins.keys() & {"width", "heads", "kv_heads"}  # They must divide.
        return
    found = design(brief, budget)
    if not found:
        check_remedies(brief, budget)
        return
    for candidate in found:
        shuffled = dict(draw.sample(list(candidate.settings.items()), len(candidate.settings)))
        assert spent(edit(like, shuffled), budget.counts) == candidate.spent <= budget.limit
        assert pins.items() <= candidate.settings.items()
    if exhaustive and max(candidate.spent for candidate in found) < 0.99 * budget.limit:
        assert not within_one_percent_anywhere(brief, budget), (pins, budget)
    shapes = [candidate.model.settings for candidate in found]
    assert all(a["width"] <= b["width"] and a["layers"] >= b["layers"] for a, b in pairwise(shapes))
    assert all(a != b for a, b in pairwise(shapes))


@pytest.mark.parametrize("model_type", rest_in_full(4, every_family()))
def test_every_family_fills_a_budget_with_sound_shapes(model_type):
    like = every_family()[model_type]
    draw = random.Random(model_type)
    limit = int(10 ** draw.uniform(9, 12)) + 2 * like.inventory.roles["tower"]
    found = design(Brief(like, {}), Budget(limit))
    assert len({candidate.model.values[f.width] for candidate in found}) >= 3
    assert 0.99 * limit <= max(candidate.spent for candidate in found) <= limit
    for candidate in found:
        sizes = candidate.model.settings
        assert all(sizes.get(key, 0) % 64 == 0 for key in ("width", "ffn", "expert_ffn"))
        assert sizes["width"] % sizes.get("heads", 1) == 0
        assert sizes.get("heads", 1) % sizes.get("kv_heads", sizes.get("heads", 1)) == 0
        assert sizes.get("head_dim", 64) % 16 == 0
        for role in ("attention", "state_space", "experts"):
            assert bool(candidate.model.inventory.roles[role]) == bool(like.inventory.roles[role])
    check_draw(like, draw, pinned=1, exhaustive=False)


@pytest.mark.full
@pytest.mark.parametrize("model_type", one_in(8, every_family()))
def test_no_shape_within_one_percent_is_missed(model_type):
    draw = random.Random(model_type)
    for pinned in (0, 0, 0, 0, 1, 1, 2, 2):
        check_draw(every_family()[model_type], draw, pinned, exhaustive=True)


def test_gpt2_against_every_shape_of_the_documented_grid():
    """The count and the grid are both written out here, apart from the product's."""

    def totals(width, depths):
        for ffn in range(2 * width, 8 * width + 1, 64):
            layer = 4 * width * (width + 1) + 2 * width * ffn + ffn + 5 * width
            yield from ((50_257 + 1024 + 2) * width + n * layer for n in depths)

    draw = random.Random(0)
    for pins in ({}, {"layers": 12}, {"width": 512}):
        widths = [pins["width"]] if "width" in pins else range(256, 1025, 64)
        possible = sorted(
            total
            for w in widths
            for total in totals(w, [12] if "layers" in pins else range(1, ceil(3 * sqrt(w)) + 1))
        )
        for _ in range(40):
            limit = draw.randrange(30_000_000, 200_000_000)
            nearest = possible[bisect_right(possible, limit) - 1]
            best = max(candidate.spent for candidate in designs("gpt2", limit, **pins))
            assert best <= limit
            assert best >= 0.99 * limit or nearest < 0.99 * limit


def test_a_small_model_with_a_large_vocabulary():
    found = designs("gpt2", 150_000_000, vocab="128k")
    assert [candidate.settings for candidate in found] == [
        {"vocab": 128_000, "width": width, "layers": layers, "heads": width // 64}
        for width, layers in ((512, 26), (640, 13), (768, 7))
    ]


def test_a_family_keeps_its_proportions():
    for candidate in designs("llama-3-8b", 3_000_000_000):
        sizes = candidate.model.settings
        assert sizes["heads"] == 4 * sizes["kv_heads"]
        assert sizes["head_dim"] in (64, 128)
        assert 3.5 / 1.25 <= sizes["ffn"] / sizes["width"] <= 3.5 * 1.25
    assert {c.settings["kv_heads"] for c in designs("gemma-2b", 10**9)} == {1}
    for candidate in designs("flan-t5-base", 10**9):
        assert candidate.settings["layers"] == candidate.settings["decoder_layers"]
    for candidate in designs("deepseek-v3", 10**9):
        assert candidate.settings["experts"] in (16, 32, 64)
    assert all("ffn" not in c.settings for c in designs("bloom-176b", 10**9))  # Always 4 × width.


def test_heads_suit_a_partly_rotated_family():
    phi2 = {"model_type": "phi", "hidden_size": 2560, "partial_rotary_factor": 0.4}
    for limit in (30_000_000, 150_000_000, 10**10):
        found = design(Brief(from_config(phi2), {}), Budget(limit))
        assert {int(0.4 * candidate.model.values[f.head_dim]) % 2 for candidate in found} == {0}


def test_a_width_that_fills_badly_does_not_end_the_search():
    best = max(c.spent for c in designs("kimi-k2", 42_937_514_906, "non-embedding", layers=12))
    assert best >= 0.99 * 42_937_514_906


def test_the_work_does_not_follow_the_depth(monkeypatch):
    builds, build = [], Blueprint.build
    monkeypatch.setattr(Blueprint, "build", lambda *given: builds.append(1) or build(*given))
    for limit in (10**6, 10**8, 6 * 10**8, 10**9, 10**15):
        builds.clear()
        assert designs("llama-3-8b", limit, width=1)
        assert len(builds) < 100


def test_a_pin_equal_to_the_presets_value_holds():
    for key, value in (("width", 768), ("layers", 12), ("heads", 12), ("ffn", 3072)):
        found = designs("gpt2", 200_000_000, **{key: value})
        assert len(found) >= 3
        assert {candidate.settings[key] for candidate in found} == {value}
    assert {c.settings["ffn"] for c in designs("gpt2", 200_000_000, ffn="auto")} == {"auto"}


@pytest.mark.parametrize("name", ["gpt2", "qwen3-next-80b-a3b", "deepseek-v3", "flan-t5-base"])
def test_a_design_of_a_design_is_the_same_design(name):
    budget = Budget(10**9)
    found = design(Brief(edit(preset(name), {"vocab": 1000}), {}), budget)
    assert {candidate.settings["vocab"] for candidate in found} == {1000}
    for loaded in found:
        again = design(Brief(loaded.model, {}), budget)
        assert [c.settings for c in again] == [c.settings for c in found]


@pytest.mark.parametrize(
    ("name", "limit", "pins", "cause", "remedies"),
    [
        ("gpt2", 150e6, {"vocab": 262_144, "tied": 0, "width": 768},
         "the two tables alone are 403M", ["vocab", "width", "budget"]),
        ("llama-3-8b", 6e6, {}, "the two tables alone are 8.21M", ["tied", "vocab", "budget"]),
        ("gpt2", 10e6, {"context": 10**6}, "position table alone is 32M", ["context", "budget"]),
        ("gemma-3-4b", 150e6, {}, "the towers alone are 417M", ["budget"]),
        ("gpt2", 1e9, {"layers": 10**7}, "with 10,000,000 layers", ["layers", "budget"]),
    ],
)  # fmt: skip
def test_when_nothing_fits(name, limit, pins, cause, remedies):
    brief, budget = Brief(preset(name), pins), Budget(int(limit))
    assert design(brief, budget) == []
    why = shortfall(brief, budget)
    assert cause in why.reason
    assert [remedy.key for remedy in why.remedies] == remedies
    check_remedies(brief, budget)


@pytest.mark.parametrize(
    "pins",
    [{"width": 1000, "heads": 7}, {"width": 1000, "kv_heads": 3}, {"heads": 4, "kv_heads": 3}],
)
def test_pins_that_contradict_each_other_are_refused(pins):
    with pytest.raises(ModelError, match="must divide"):
        Brief(preset("llama-3-8b"), pins)

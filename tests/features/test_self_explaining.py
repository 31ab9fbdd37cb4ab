"""Named factors, definitions, the effect of a change, heads, and a mixture's bar."""

import json
import re
from math import prod
from pathlib import Path

import pytest

import paramlens_site
from paramlens.features.count.bar import bar_html, experts_span
from paramlens.features.count.conventions import worth_showing
from paramlens.features.count.table import table_html
from paramlens.features.picture.layout import lay_out
from paramlens.features.picture.scene import NARROW
from paramlens.hosts.page.engine import answer
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.page.view import view
from paramlens.model.parts import GROUPS, parts
from paramlens.model.settings import SETTINGS
from paramlens.render.factors import Namer, tensors_html
from paramlens.sources.configs import from_config
from paramlens.sources.presets import preset, presets

GLOSSARY = (Path(paramlens_site.__file__).parent / "static/js/glossary.js").read_text("utf-8")


def text_of(html):
    return re.sub(r"<[^>]+>", "", html)


def factors_in(html):
    return set(re.findall(r'data-factor="([^"]+)"', html))


def picture(name, focus=""):
    return draw_panel(preset(name), Options("picture", {"focus": focus}))["body"]


def test_every_factor_of_gpt2_has_its_name():
    table = text_of(table_html(preset("gpt2").inventory, tensors=False))
    assert "50,257 vocabulary × 768 width + 1,024 context × 768 width" in table
    assert (
        "12 layers × ( 768 width × 2,304 3 × width, for Q, K, V + 768 width × 768 width "
        "+ 3,072 biases )"
    ) in table
    assert "2 up, down × 768 width × 3,072 4 × width" in table


def test_a_block_in_some_layers_says_of_how_many():
    assert "58 of 61 layers" in text_of(table_html(preset("deepseek-v3").inventory))


def evaluated(written):
    def products(terms):
        return sum(prod(map(int, term.split("×"))) for term in terms.split("+"))

    return products(re.sub(r"\(([^)]*)\)", lambda inner: str(products(inner[1])), written))


def test_the_arithmetic_as_shown_gives_each_part_of_every_preset():
    checked = 0
    for name, model in presets().items():
        for part in parts(model.inventory):
            html = tensors_html(part.tensors, Namer())
            if "<var" in html:
                written = text_of(re.sub(r"<small>.*?</small>", "", html)).replace(",", "")
                assert evaluated(written) == part.total, (name, part.key)
                checked += 1
    assert checked > 300


def test_every_part_and_every_setting_among_the_factors_is_defined():
    defined = set(re.findall(r"^  (\w+):", GLOSSARY, re.M))
    tables = "".join(table_html(model.inventory, tensors=False) for model in presets().values())
    words = {word for key in factors_in(tables) for word in key.split()}
    shown = tables + "".join(view(preset("gpt-oss-20b"))["slots"].values())
    terms = re.findall(r'data-term="(\w+)"', shown)
    assert {*GROUPS, *terms, *(words & SETTINGS.keys())} <= defined


@pytest.mark.parametrize("name", ["gpt2", "llama-3-8b", "t5-small"])
def test_each_factor_has_an_edge_in_the_picture(name):
    table = table_html(preset(name).inventory, tensors=False)
    assert factors_in(table) == factors_in(picture(name))


def test_a_tower_does_not_light_up_the_settings():
    tower = next(p for p in parts(preset("gemma-3-4b").inventory) if p.key == "towers")
    inner = [tensor for tensor in tower.tensors if tensor.name.startswith("vision.layers")]
    keys = factors_in(tensors_html(inner, Namer()))
    assert "tower vision:width" in keys
    assert not {word for key in keys for word in key.split()} & SETTINGS.keys()


@pytest.mark.parametrize(
    ("name", "key", "value", "said"),
    [
        ("gpt2", "layers", "13", "+7,087,872: 67% in feed-forward."),
        ("gpt2", "context", "512", "−393,216: all in embeddings."),
        ("gpt2", "heads", "6", "±0: heads only split the same matrices."),
        ("llama-3-8b", "context", "4096", "±0: rotary positions need no table."),
        ("llama-3-8b", "heads", "64", "−134,217,728: all in attention."),
        (
            "mixtral-8x7b",
            "experts_per_token",
            "3",
            "±0: only the active count moves, by +5,637,144,576.",
        ),
        ("gpt2", "layers", "12", ""),
    ],
)
def test_a_change_says_what_it_added_or_why_nothing(name, key, value, said):
    good = [["model", name]]
    request = {"kind": "view", "wanted": [*good, [key, value]], "good": good, "changed": [key]}
    reply = json.loads(answer(json.dumps(request | {"slid": [], "extras": []})))
    assert text_of(reply["view"]["flips"][key]) == said


@pytest.mark.parametrize(
    ("name", "queries", "groups", "cuts", "said"),
    [
        ("gpt2", 12, 12, 4 * 11, "Each has its own query, key and value"),
        ("llama-3-8b", 32, 8, 2 * 31 + 2 * 7, "8 groups, 4 queries share one key and one value"),
    ],
)
def test_the_attention_closeup_draws_heads_and_what_they_share(name, queries, groups, cuts, said):
    html = picture(name, "attention")
    assert (html.count("<i>Q</i>"), html.count("<b>K V</b>")) == (queries, groups)
    assert "".join(re.findall(r'<path d="([^"]*)" class="picture-cut"', html)).count("M") == cuts
    assert said in html
    assert "picture-heads" not in picture(name, "ffn")


def test_a_mixtures_bar_tells_experts_from_the_dense_part():
    inventory = preset("deepseek-v3").inventory
    assert experts_span(inventory)[1] == 58 * 256 * 3 * 7168 * 2048 / inventory.total
    assert "Experts 97%, dense + shared 0.6%" in bar_html(inventory)
    assert "Experts 97%, routers 0.002%" in bar_html(preset("mixtral-8x7b").inventory)
    for name in ("llama-4-scout", "nemotron-3-super"):
        assert ", shared " in bar_html(preset(name).inventory)
    assert "experts" not in bar_html(preset("gpt2").inventory)


def test_a_large_mixture_fits_a_phone_with_its_key_above_it():
    scene = lay_out(preset("deepseek-v3"), "", NARROW).scene
    assert sum(band.height for band in scene.bands) < 560
    html = picture("deepseek-v3")
    assert html.index("Lit: the 8 of 256") < html.index("<svg")


def test_other_counts_are_shown_only_where_they_differ():
    assert worth_showing(from_config({"model_type": "vit"})) == []
    assert len(worth_showing(preset("gpt2"))) == 3
    assert "nanoGPT" not in [c.used_by for c in worth_showing(preset("llama-3-8b"))]

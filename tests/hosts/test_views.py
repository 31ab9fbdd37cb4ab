import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paramlens
from paramlens.hosts.page.engine import answer
from paramlens.hosts.page.view import complete_view, view
from paramlens.model.editing import edit
from paramlens.model.parts import parts
from paramlens.render import arithmetic, words
from paramlens.render.palette import PALETTE
from paramlens.sources.presets import entries, model_of, preset
from tests.reference.gpt2_shapes import random_settings


def gpt2(**settings):
    return edit(preset("gpt2"), settings)


def ask(wanted, good=(), slid=()):
    request = {"kind": "view", "wanted": list(wanted.items()), "good": good, "slid": slid}
    request |= {"changed": list(wanted)[-1:], "extras": ["tensors"]}
    reply = json.loads(answer(json.dumps(request)))
    return reply["view"]["link"], [problem["key"] for problem in reply["problems"]]


@pytest.mark.parametrize(
    ("settings", "headline"),
    [
        ({}, "Feed-forward layers hold 46% of GPT-2 small’s 124 million parameters."),
        ({"tied": 0}, "Embeddings and the output head hold 48% of this model’s 163 million"),
        ({"ffn": 1, "vocab": 256}, "Attention holds 96%"),
        ({"layers": 0, "norm": "none"}, "Embeddings hold 100%"),
    ],
)
def test_the_headline_names_the_largest_part(settings, headline):
    assert words.as_text(words.finding(gpt2(**settings))[0]).startswith(headline)


@given(st.integers(0, 10**6))
def test_the_arithmetic_shown_gives_the_count_shown(seed):
    for part in parts(gpt2(**random_settings(seed)).inventory):
        if part.tensors:
            written = arithmetic.of_part(part).replace(",", "").replace("×", "*")
            assert eval(written) == part.total


@given(st.integers(0, 10**6))
def test_segments_are_as_wide_as_their_shares(seed):
    model = gpt2(**random_settings(seed))
    bar = complete_view(model)["slots"]["bar"]
    drawn = dict(re.findall(r'<i data-part="(\w+)" style="left:[\d.]+%;width:([\d.]+)%', bar))
    shares = {
        p.key: 100 * p.total / model.inventory.total for p in parts(model.inventory) if p.total
    }
    assert {key: float(width) for key, width in drawn.items()} == pytest.approx(shares, abs=0.001)


@pytest.mark.parametrize("name", ["opt-125m", "deepseek-v3", "gemma-4-e2b"])
def test_a_view_does_not_depend_on_the_one_before_it(name):
    """A blueprint keeps its tensors' counts, and a sum its layout, from one step to the next."""
    width = preset(name).value("width")
    steps = [{"width": 2 * width}, {"layers": 3}, {"ffn": width}, {"tied": 0}, {"width": 3 * width}]
    for settings in steps:
        fresh = edit(model_of(name, entries()[name]), settings)
        assert complete_view(edit(preset(name), settings)) == complete_view(fresh)


def test_auto_is_taken_back_if_the_other_settings_do_not_allow_it():
    """The 24 heads do not divide the width, and the refusal blames neither key of the link."""
    wanted = {"model": "qwen3.5-27b", "layers": "8", "head_dim": "auto"}
    link, refused = ask(wanted, [["model", "qwen3.5-27b"], ["layers", "8"]])
    assert link == "model=qwen3.5-27b&layers=8"
    assert refused


def test_a_mixture_draws_its_active_share_to_the_same_scale():
    bar = complete_view(preset("mixtral-8x7b"))["slots"]["bar"]
    widths = re.findall(r"width:([\d.]+)%", bar.partition('class="active"')[2])
    assert sum(map(float, widths)) == pytest.approx(100 * 12_879_925_248 / 46_702_792_704, abs=0.01)
    assert "12,879,925,248</strong> active per token (28%), with 2 of 8 experts" in bar


def test_a_count_draws_itself_in_a_notebook():
    html = paramlens.count("gpt2")._repr_html_()
    assert "124,439,808" in html
    assert "shared" in html


def test_colours_are_legible_on_their_backgrounds():
    def luminance(colour):
        linear = [((c / 255 + 0.055) / 1.055) ** 2.4 for c in bytes.fromhex(colour[1:])]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for light, dark in PALETTE.values():
        assert luminance("#fdfcf9") / luminance(light) >= 4.5
        assert luminance(dark) / luminance("#15161a") >= 4.5


def test_one_state_has_one_link():
    assert ask({"vocab": "256k", "layers": "12", "tied": "off"}) == (
        "model=gpt2&tied=0&vocab=256000",
        [],
    )


def test_a_refused_value_goes_back_to_the_last_good_one():
    good = [("model", "gpt2"), ("width", "1024"), ("heads", "16")]
    wanted = {"model": "gpt2", "heads": "16", "layers": "3", "width": "1000"}
    assert ask(wanted, good) == ("model=gpt2&width=1024&layers=3&heads=16", ["width"])


def test_a_slider_is_never_refused():
    assert ask({"width": "960", "heads": "256"}, slid=["heads"]) == (
        "model=gpt2&width=960&heads=240",
        [],
    )


KEYS = st.sampled_from(
    ["model", "config", "experts", "width", "heads", "kv_heads", "head_dim", "tied", "x"]
)
PARAMS = st.dictionaries(
    KEYS, st.sampled_from(["gpt2-xl", "mixtral-8x7b", "7", "12", "770", "768", "", "auto"])
)


@given(PARAMS, PARAMS, st.lists(KEYS))
def test_any_request_ends_with_a_valid_state(wanted, good, slid):
    link, _ = ask(wanted, list(good.items()), slid)
    assert ask(dict(pair.split("=") for pair in link.split("&"))) == (link, [])


@pytest.mark.parametrize("settings", [{"lora": 8}, {"lora_targets": "all"}], ids=str)
def test_lora_leaves_a_model_its_name_and_its_size_button(settings):
    drawn = view(edit(preset("llama-3-8b"), settings))
    assert (drawn["slots"]["label"], drawn["size"]) == ("Llama 3 8B", "llama-3-8b")
    assert drawn["slots"]["name"].startswith("parameters in Llama 3 8B")

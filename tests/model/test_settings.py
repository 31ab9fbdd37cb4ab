import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paramlens
from paramlens.model import fields as f
from paramlens.model.editing import edit
from paramlens.model.settings import SETTINGS, Number
from paramlens.model.valid_values import stops
from paramlens.sources.presets import preset
from tests.reference.gpt2_shapes import random_settings

GPT2_KEYS = list(paramlens.count("gpt2").settings)


@pytest.mark.parametrize(
    ("settings", "cause", "fix"),
    [
        ({"layers": -1}, "negative", 0),
        ({"width": -5}, "negative", 12),
        ({"vocab": 0}, "at least 1", 1),
        ({"layers": 12.6}, "whole number", 13),
        ({"vocab": ""}, "empty", 50_257),
        ({"vocab": "1e999999999"}, "limit of 1,000,000,000", 10**9),
        ({"vocab": 10**5000}, "limit", 10**9),
        ({"vocab": True}, "must be a number", 50_257),
        ({"vocab": float("nan")}, "must be a number", 50_257),
        ({"width": "2M"}, "limit", 999_996),
        ({"width": 770}, "heads (12) must divide the width (770)", 768),
        ({"heads": 17}, "heads (17) must divide the width (768)", 16),
        ({"kv_heads": 5}, "must divide the heads (12)", 4),
        ({"tied": 2}, "1 (on) or 0 (off)", 1),
        ({"norm": "rsm"}, "one of layer, rms, none", "rms"),
        ({"vocab": "+32k"}, "To add that to 50,257, type 82,257.", 82_257),
        ({"width": "+1"}, "type 768, the nearest valid value", 768),
        ({"ffn": 3.5}, "looks like a ratio", 2688),
        ({"ffn": "4x"}, "times the width of 768, type 3,072.", 3072),
        ({"ffn": "8/3", "width": 1536}, "looks like a ratio", 4096),
        ({"ffn": "3.072"}, "may be a decimal point", 3072),
        ({"vocb": 5}, 'Did you mean "vocab"', None),
        ({"n_embd": 5}, 'Did you mean "width"', None),
        ({"experts": 8}, "It has tied, qkv_bias, vocab", None),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else None,
)
def test_refusals_name_the_cause_and_the_nearest_valid_value(settings, cause, fix):
    with pytest.raises(paramlens.ModelError) as refusal:
        paramlens.count("gpt2", **settings)
    (problem,) = refusal.value.problems
    assert cause in str(refusal.value)
    assert problem.fix == fix
    if isinstance(fix, int):
        assert f"{fix:,}" in problem.message


def test_an_unknown_model_is_refused_not_guessed():
    with pytest.raises(paramlens.ModelError, match='Did you mean "gpt2-large"') as refusal:
        paramlens.count("gpt2-lrage")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_ffn_follows_the_width_until_it_is_set():
    wide = edit(preset("gpt2"), {"width": 1200})
    assert wide.values[f.ffn] == 4800
    pinned = edit(edit(wide, {"ffn": 4800}), {"width": 600})
    assert pinned.values[f.ffn] == 4800
    assert edit(pinned, {"ffn": "auto"}).values[f.ffn] == 2400


def test_a_head_size_frees_the_width_from_the_heads():
    assert paramlens.count("gpt2", width=770, head_dim=64).roles["attention"] == 12 * (
        770 * 2304 + 2304 + 768 * 770 + 770
    )


@given(st.sampled_from(GPT2_KEYS), st.text(max_size=12) | st.from_regex(r"-?[\d.,ek ]{1,9}"))
def test_any_text_is_counted_or_refused_in_one_line_with_a_fix_that_works(key, text):
    try:
        counted = paramlens.count("gpt2", **{key: text})
    except paramlens.ModelError as error:
        message, fix = str(error), error.problems[0].fix
    else:
        assert counted.total > 0
        return
    assert message.isprintable()
    assert paramlens.count("gpt2", **{key: fix}).settings[key] == fix


@given(st.integers(0, 10**6), st.sampled_from(GPT2_KEYS))
def test_every_slider_stop_is_valid(seed, key):
    model = edit(preset("gpt2"), random_settings(seed))
    if isinstance(SETTINGS[key], Number):
        for value in stops(model, SETTINGS[key]):
            assert edit(model, {key: value}).value(key) == value

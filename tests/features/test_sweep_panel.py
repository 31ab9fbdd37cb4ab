import json
import math
import re
from xml.etree import ElementTree

import pytest

from paramlens.features.sweep.layout import Layout
from paramlens.features.sweep.panel import drawing
from paramlens.features.sweep.sweep import sweep
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.terminal.main import main
from paramlens.model.editing import edit
from paramlens.model.settings import SETTINGS, Number
from paramlens.render.svg import THEMES, standalone
from paramlens.sources.configs import from_config
from paramlens.sources.presets import entries, preset


def panel(name, options=(), **settings):
    return draw_panel(edit(preset(name), settings), Options("sweep", dict(options)))


def words(drawn):
    return re.sub("<[^>]*>", "", drawn["body"])


def test_the_vocabulary_marks_tokenizers_the_model_and_the_crossing():
    drawn = panel("gpt2", vocab=256_000)
    assert "Llama 3 128,256: 54%" in words(drawn)
    assert "This model 256,000" in words(drawn)
    position = float(re.search(r'--x:([\d.]+)%[^>]*value="109727"', drawn["body"])[1])
    assert position == pytest.approx(100 * math.log(109_727 / 256, 10**6 / 256), abs=0.05)
    assert "off the scale" in words(panel("gpt2", vocab="5M"))


@pytest.mark.parametrize(
    ("name", "key", "said"),
    [
        ("gpt2", "heads", "does not change with the heads: it stays at 124,439,808"),
        ("llama-3-8b", "context", "no table with a row for each position"),
        ("mixtral-8x7b", "experts_per_token", "each token uses does: from 7.24B to 46.7B"),
        ("gpt2", "layers", "fall to half or less at 6 layers"),
        ("nemotron-3-nano", "layers", "layers overtake embeddings, and also the output head."),
        ("gpt2", "experts", "pass half at a vocabulary of 109,727"),
        ("vit-base", "vocab", "This model has a width of 768"),
        ("gpt3-175b", "vocab", "pass half at a vocabulary of 14,154,979"),
    ],
)
def test_the_finding(name, key, said):
    assert said in words(panel(name, {"key": key}))


@pytest.mark.parametrize("options", [{"key": "<b>"}, {"key": "tied"}, {"as": "pies"}])
def test_a_bad_option_is_named(options):
    assert next(iter(options.values())) in panel("gpt2", options)["problem"]


def test_bands_are_as_high_as_their_shares():
    layout = Layout(preset("gpt2"), SETTINGS["layers"], counts=False)
    tops = {series.key: dict(series.line)[layout.x(12)] for series in layout.series}
    assert tops["embeddings"] == pytest.approx(39_383_808 / 124_439_808)
    assert tops["attention"] - tops["embeddings"] == pytest.approx(28_348_416 / 124_439_808)


def test_a_value_that_leaves_nothing_to_build_is_no_stop():
    model = from_config({"model_type": "glm4_moe", "num_attention_heads": 96})
    assert sweep(model, "width")[0].value == 96  # Below that, each head would be empty.


def assert_draws_every_setting(model):
    for key in model.settings:
        for mode in ("shares", "counts") if isinstance(SETTINGS[key], Number) else ():
            options = Options("sweep", {"key": key, "as": mode})
            body = draw_panel(model, options)["body"]
            assert all(0 <= float(n) <= 100 for n in re.findall(r"(?:--x|bottom):(.*?)%", body))
            for value in re.findall(r'data-set="\w+" value="(\d+)"', body):
                edit(model, {key: value})
            ElementTree.fromstring(
                standalone(drawing(model, options, THEMES["dark"]), THEMES["dark"])
            )


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("gpt2", {"layers": 0, "vocab": 1}),
        ("gpt2", {"layers": "10M", "vocab": "1B", "tied": 0}),
        ("vit-base", {}),
    ],
)
def test_odd_models_draw(name, settings):
    assert_draws_every_setting(edit(preset(name), settings))


@pytest.mark.full
@pytest.mark.parametrize("name", entries())
def test_every_preset_draws(name):
    assert_draws_every_setting(preset(name))
    assert "body" in panel(name, {"key": "layers"}, layers="10M")


def test_the_command_gives_crossings_and_counts(capsys):
    main(["sweep", "gpt2", "layers", "--from", "7", "--json"])
    crossings = json.loads(capsys.readouterr().out)["crossings"]
    assert crossings[0] == {
        "value": 9,
        "ahead": "ffn",
        "behind": "embeddings",
        "total": 103_176_192,
    }
    main(["sweep", "gpt2", "layers", "--as", "counts"])
    printed = capsys.readouterr().out
    assert re.search(r"> 12 +124,439,808 +39,383,808 +28,348,416 +56,669,184 +38,400", printed)
    assert "17  Attention overtakes embeddings" in printed

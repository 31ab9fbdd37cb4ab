import json
import math
import re
from xml.etree import ElementTree

import pytest

import paramlens
from paramlens.features.compare import panel as compare
from paramlens.features.compare.bars import bars
from paramlens.features.compare.lineup import Lineup
from paramlens.features.compare.words import finding, names
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.terminal.main import main
from paramlens.model.editing import edit
from paramlens.render import svg as image
from paramlens.sources import pins
from paramlens.sources.configs import from_config
from paramlens.sources.links import to_link
from paramlens.sources.locate import load
from paramlens.sources.presets import preset, presets
from tests.samples import LLAMA, LLAMA_TEXT, LLAMA_TOTAL

GPT2 = preset("gpt2")
SIX = "gpt2,gpt2-medium,gpt2-large,gpt2-xl,bert-base,t5-small"


def models(text):
    return pins.read_pins(text).models


def panel(model=GPT2, narrow=False, **options):
    return draw_panel(model, Options("compare", options, narrow))


def cells(html, key):
    row = re.search(f'<tr data-key="{key}".*?</tr>', html)[0]
    return [re.sub("<.*?>", "", cell) for cell in re.findall("<td.*?</td>", row)]


def test_pins_are_readable_and_survive_a_link():
    pinned = [
        GPT2,
        edit(GPT2, {"vocab": "256k", "tied": 0}),
        edit(from_config(LLAMA), {"layers": 2}),
    ]
    text = pins.write_pins(pinned)
    assert re.fullmatch(r"gpt2,gpt2:tied=0:vocab=256000,config=1\.[\w-]+:layers=2", text)
    assert list(map(to_link, models(text))) == list(map(to_link, pinned))


def test_a_pin_carries_any_text_that_a_starting_point_has(monkeypatch):
    params = {"config": "hf:org/a,100:b=%2C", "tied": "0"}
    monkeypatch.setattr(pins, "to_params", lambda model: params)
    monkeypatch.setattr(pins, "from_params", dict)
    assert models(pins.write_pins([GPT2])) == [params]


def test_pins_as_people_write_them():
    found = models(" GPT-2 small ,,gpt2:,model=gpt2:vocab=50,258,gpt2:tied=off")
    assert pins.write_pins(found) == "gpt2,gpt2:vocab=50258,gpt2:tied=0"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("gtp2", "Did you mean &quot;gpt2&quot;"),
        ("gpt2:heads=7", "must divide the width"),
        ("config=1.abc", "damaged or cut short"),
        ("tied=0", "names no model"),
        ("<img>", "no model &quot;&lt;img&gt;"),
    ],
)
def test_a_bad_pin_is_named_and_the_others_stay(bad, cause):
    body = panel(models=f"gpt2-xl,{bad},llama-3-8b")["body"]
    assert cause in body
    assert cells(body, "total") == ["1,557,611,200", "8,030,261,248 +6,472,650,048"]


def test_a_seventh_is_refused_in_words():
    drawn = panel(preset("phi-4"), models=SIX)
    assert 'data-value="gpt2,' not in drawn["controls"]
    assert 'value="gpt2,' not in drawn["controls"]
    assert "Remove one to pin another" in drawn["body"]
    body = panel(models=f"{SIX},phi-4")["body"]
    assert "holds six models, so this link’s last pin is left out" in body
    assert len(cells(body, "total")) == 6
    assert len(pins.read_pins("x," * 10_000).problems) == pins.MOST_READ + 1


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({}, "gpt2,llama-3-8b,deepseek-v3,gemma-3-270m"),
        ({"models": "gpt2"}, "gpt2"),
        ({"models": "phi-4"}, "phi-4,gpt2"),
        ({"models": "phi-4,t5-small"}, "phi-4,t5-small"),
        ({"models": SIX, "switch": "qkv_bias"}, "gpt2,gpt2:qkv_bias=0"),
    ],
)
def test_what_is_shown(options, shown):
    assert pins.write_pins(Lineup(GPT2, Options("compare", options)).models) == shown


def test_before_and_after():
    drawn = panel(switch="tied")
    assert "Untie the head <span>+38.6M</span>" in drawn["body"]
    assert cells(drawn["body"], "head") == ["0 (tied)", "38,597,376 +38,597,376"]
    assert cells(drawn["body"], "attention") == ["28,348,416", "28,348,416 ±0"]
    assert cells(drawn["body"], "tied") == ["On", "Off"]
    assert "Active" not in drawn["body"]
    assert "no switch for Weight tying" in panel(preset("vit-base"), switch="tied")["body"]
    assert "compare.bars is one of share, absolute" in panel(bars="log")["problem"]


def test_switches_follow_the_bars_and_only_those_of_their_model():
    drawn = panel(models="phi-4,gpt2")
    assert "Untie" not in drawn["controls"]
    assert drawn["body"].index("compare-bars") < drawn["body"].index("GPT-2 small, before and")
    assert "before and after" not in panel(models="phi-4,gpt2-xl")["body"]
    assert "Reset the bars" in panel(bars="log")["controls"]
    assert "Reset the switch" in panel(switch="nothing")["controls"]


def test_shapes_from_one_start_are_named_alike():
    shapes = models("gpt2:layers=15,gpt2:layers=23:width=640:heads=10,gpt2")
    assert list(map(str, names(shapes))) == [
        "Custom GPT-2, 15 × 768", "Custom GPT-2, 23 × 640", "GPT-2 small"
    ]  # fmt: skip


def test_a_phone_shows_the_first_model_and_a_chosen_other():
    body = panel(narrow=True, models="gpt2,phi-4,mixtral-8x7b", column="3")["body"]
    assert cells(body, "active") == ["124,439,808", "12,879,925,248 +12,755,485,440"]
    assert cells(body, "experts_per_token") == ["–", "2"]


def test_bars_are_proportional():
    pair = models("gpt2,gpt2-xl")
    shares, scaled = (bars(pair, names(pair), absolute) for absolute in (False, True))
    assert [sum(piece.size for piece in bar.pieces) for bar in shares] == pytest.approx([1, 1])
    assert scaled[0].pieces[1].size == pytest.approx(28_348_416 / 1_557_611_200)
    assert scaled[0].pieces[1].start == pytest.approx(39_383_808 / 1_557_611_200)


def test_variants_are_told_apart():
    def variants(found):
        return [name.variant for name in names(found)]

    assert variants(models("gpt2,gpt2:tied=0,phi-4")) == ["tied head", "untied head", ""]
    assert variants(models("gpt2,gpt2:width=1536,gpt2:ffn=99")) == [
        "unchanged", "width 1,536", "FFN width 99"
    ]  # fmt: skip
    own = [from_config(LLAMA | {"num_hidden_layers": layers}) for layers in (2, 3)]
    assert variants(own) == ["layers 2", "layers 3"]
    many = "gpt2:tied=0:qkv_bias=0:vocab=9:context=9"
    assert len(set(names(models(f"{many}:layers=1,{many}:layers=2,{many}:norm=rms")))) == 3
    assert list(map(str, names([GPT2, GPT2]))) == ["GPT-2 small #1", "GPT-2 small #2"]


@pytest.mark.parametrize(
    ("pair", "said"),
    [
        ("gpt2,gpt2:tied=0", ": 31% more. All of the difference is in the output head."),
        ("gpt2,gpt2-medium", ": 2.9 times as many. The largest difference is in dense feed-"),
        ("gpt2,deepseek-v3", ": 5,392 times as many. The largest difference is in experts."),
        ("gpt2-xl,gpt2", "1,433,171,392 fewer parameters than GPT-2 XL: 8% as many."),
        ("gpt2,gpt2:heads=6", "Both have 124,439,808 parameters. Every part has the same share"),
    ],
)
def test_the_finding(pair, said):
    assert said in str(finding(models(pair), names(models(pair))))


def test_every_preset_and_odd_shape_is_drawn_with_its_exact_difference():
    odd = models(
        "gpt2:layers=0:vocab=1,gpt2:layers=10M:vocab=1B:width=999996,mixtral-8x7b:experts=0"
    )
    assert len(odd) == 3
    for model in [*list(presets().values())[1:], *odd]:
        shown = cells(panel(model, models="gpt2")["body"], "total")[1].split()[1]
        assert int(shown.replace("−", "-").replace(",", "")) == model.inventory.total - 124_439_808
        theme = image.THEMES["dark"]
        drawing = compare.drawing(model, Options("compare", {"switch": "qkv_bias"}), theme)
        assert (
            names([model])[0].title
            in ElementTree.fromstring(image.standalone(drawing, theme))[1].text
        )


def test_the_command_gives_each_source_its_own_settings(capsys, tmp_path):
    path = tmp_path / "a:b=c" / "config.json"
    path.parent.mkdir()
    path.write_text(LLAMA_TEXT)
    sources = ["gpt2", "gpt2:tied=0,vocab=32,000:layers=2", str(path.parent), f"{path}:layers=1"]
    assert main(["compare", *sources, "--set", "layers=32", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    first, second, third, _ = result["models"]
    assert first["total"] == paramlens.count("gpt2", layers=32).total
    assert second["roles"] == paramlens.count("gpt2", tied=0, vocab=32_000, layers=2).roles
    assert second["difference"]["roles"]["head"] == 32_000 * 768
    assert third["difference"]["total"] == LLAMA_TOTAL - first["total"]
    assert result["differing_settings"]["layers"] == [32, 2, 32, 1]


def test_what_a_checkpoint_does_not_say_is_unknown(capsys, tmp_path):
    shapes = {
        "model.embed_tokens.weight": [16, 8],
        "model.layers.0.mlp.experts.0.up_proj.weight": [4, 8],
        "mystery": [5],
    }
    header, end = {}, 0
    for name, shape in shapes.items():
        start, end = end, end + 2 * math.prod(shape)
        header[name] = {"dtype": "F16", "shape": shape, "data_offsets": [start, end]}
    raw = json.dumps(header).encode()
    path = tmp_path / "model-00001-of-00002.safetensors"
    path.write_bytes(len(raw).to_bytes(8, "little") + raw + bytes(end))

    body = panel(models=pins.write_pins([GPT2, load(path), preset("gpt2-xl")]))["body"]
    assert cells(body, "total")[1] == "165 (partial) unknown"
    assert cells(body, "active")[1] == "unknown unknown"
    assert cells(body, "layers") == ["12", "unknown", "48"]
    assert 'data-key="vocab"' not in body
    for caveat in ("counted in part", "more parameters than we could count", "5 of no known role"):
        assert caveat in body
    main(["compare", str(path), "gpt2", "--json"])
    first, second = json.loads(capsys.readouterr().out)["models"]
    assert first["active"] is second["difference"]["active"] is None


def test_the_report_fits_the_screen_and_loses_no_model(capsys):
    sources = ["gpt2", "kimi-k2", "glm-5", "deepseek-v3", "deepseek-v4-pro", "kimi-k2.5", "phi-4"]
    main(["compare", *sources, "--bars", "absolute"])
    output = capsys.readouterr().out
    assert max(map(len, output.splitlines())) <= 100
    for source in sources[1:]:
        assert f"+{paramlens.count(source).total - 124_439_808:,}" in output
    assert re.search(r"\[1\] GPT-2 small: 124M\n\w\n", output)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gpt2", "two sources or more"),
        ("gpt2 gpt2:heads=7", '"gpt2:heads=7": The heads (7) must divide'),
        ("gpt2 vit-base --set vocab=9", '"vit-base": This ViT has no setting "vocab"'),
        ("gpt2 phi-4 --by date", "--overview experts"),
    ],
)
def test_refusals(capsys, arguments, cause):
    assert main(["compare", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line

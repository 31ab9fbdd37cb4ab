"""nanoGPT, Raschka's GPT, the tables, the command and the panel."""

import csv
import io
import json
import sys
from types import SimpleNamespace

import markdown
import pytest

from paramlens.errors import Inexpressible
from paramlens.features.export.formats import FORMATS, export
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.terminal.main import main
from paramlens.model.editing import edit
from paramlens.model.inventory import Inventory, Tensor
from paramlens.sources.locate import load
from paramlens.sources.presets import preset, presets

NO_BIASES = {"qkv_bias": 0, "output_bias": 0, "ffn_bias": 0, "norm": "rms"}
SMALL = {"vocab": 99, "context": 16, "width": 48, "layers": 3, "heads": 4}
LIKE_GPT2 = {"positions": "learned", "gated": 0, "kv_heads": 4, "ffn": 192, "tied": 1}
ACCEPTED = [
    ("nanogpt", "gpt2", {}),
    ("nanogpt", "gpt2", SMALL | NO_BIASES),
    ("nanogpt", "gpt2", SMALL | {"layers": 0}),
    ("nanogpt", "opt-125m", {}),
    ("nanogpt", "llama-2-7b", SMALL | LIKE_GPT2),
    ("nanogpt", {"model_type": "gpt_bigcode", "multi_query": False}, SMALL),
    ("raschka", "gpt2", {"tied": 0, "qkv_bias": 0}),
    ("raschka", "gpt2", SMALL | {"tied": 0}),
    ("raschka", {"model_type": "gpt_neo"}, SMALL | {"tied": 0}),
]
AWKWARD_NAMES = ["=1+1", " @SUM(A1)", "+1", "-1", "\t=1", 'a,"b"\n=2', "a;=3", "<b>|[x](y)`*z*`\\"]


def settings_in(name, source, **settings):
    exec(export(edit(load(source), settings), name).text, {}, found := {})
    return found


def checkpoint():
    model = load({"odd": SimpleNamespace(shape=(2, 3))})
    model.inventory = Inventory([Tensor(name, name, (2, 3), "other") for name in AWKWARD_NAMES])
    return model


def test_nanogpt_gets_its_own_names():
    sizes = {"n_layer": 3, "n_head": 4, "n_embd": 48, "block_size": 16, "vocab_size": 99}
    assert settings_in("nanogpt", "gpt2", **SMALL) == sizes | {"bias": True}
    assert settings_in("nanogpt", "gpt2", **SMALL, **NO_BIASES) == sizes | {"bias": False}
    assert settings_in("nanogpt", "opt-125m")["block_size"] == 2050


def test_raschka_gets_the_book_s_config():
    assert settings_in("raschka", "gpt2", tied=0, qkv_bias=0)["GPT_CONFIG"] == {
        "vocab_size": 50257,
        "context_length": 1024,
        "emb_dim": 768,
        "n_heads": 12,
        "n_layers": 12,
        "drop_rate": 0.1,
        "qkv_bias": False,
    }


@pytest.mark.parametrize(
    ("name", "source", "settings", "named"),
    [
        ("nanogpt", "gpt2", {"tied": 0}, "tied=0"),
        ("nanogpt", "gpt2", {"qkv_bias": 0}, "qkv_bias=0"),
        ("nanogpt", "gpt2", NO_BIASES | {"norm": "layer"}, "norm=layer"),
        ("nanogpt", "gpt2", {"norm": "rms"}, "norm=rms"),
        ("nanogpt", "gpt2", {"ffn": 1000}, "ffn=1000"),
        ("nanogpt", "gpt2", {"heads": 7, "head_dim": 64}, "heads=7"),
        ("nanogpt", "llama-2-7b", {}, "positions=rotary"),
        ("nanogpt", "bert-base", {}, "tensors of this BERT"),
        ("nanogpt", "mixtral-8x7b", {}, "no experts"),
        ("raschka", "gpt2", {}, "tied=1"),
        ("raschka", "gpt2", {"tied": 0, "ffn_bias": 0}, "ffn_bias=0"),
        ("raschka", "gpt2", {"tied": 0, "kv_heads": 4}, "kv_heads=4"),
        ("raschka", "t5-small", {}, "tensors of this T5"),
    ],
)
def test_what_a_small_gpt_cannot_express_is_named(name, source, settings, named):
    with pytest.raises(Inexpressible, match=named):
        export(edit(load(source), settings), name)


@pytest.mark.full
@pytest.mark.parametrize(("name", "source", "settings"), ACCEPTED)
def test_torch_builds_the_same_count(name, source, settings, tmp_path, monkeypatch):
    import torch

    from tests.reference import small_gpts

    model = edit(load(source), settings)
    result = export(model, name)
    (tmp_path / result.filename).write_text(result.text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    nanogpt = SimpleNamespace(GPT=small_gpts.nanogpt, GPTConfig=small_gpts.nanogpt_config)
    monkeypatch.setitem(sys.modules, "model", nanogpt)
    monkeypatch.setitem(sys.modules, "gpt", SimpleNamespace(GPTModel=small_gpts.raschka))
    with torch.device("meta"):
        exec(result.usage, names := {})
    sys.modules.pop("my_model", None)
    assert sum(tensor.numel() for tensor in names["model"].parameters()) == model.inventory.total


def test_a_table_s_rows_add_up_to_the_total():
    for model in presets().values():
        rows = list(csv.DictReader(io.StringIO(export(model, "csv").text)))
        assert sum(int(row["parameters"]) for row in rows) == model.inventory.total
        assert f"**{model.inventory.total:,}**" in export(model, "markdown").text


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula(separator):
    rows = list(csv.reader(io.StringIO(export(checkpoint(), "csv").text), delimiter=separator))
    assert len(rows) == 1 + len(AWKWARD_NAMES)
    assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@"))]


def test_names_stay_text_in_markdown():
    html = markdown.markdown(export(checkpoint(), "markdown").text, extensions=["tables"])
    tensors = html.split("<table>")[2]
    assert tensors.count("<td") == 6 * len(AWKWARD_NAMES)
    assert not any(tag in tensors for tag in ("<b>", "<a", "<em>"))


@pytest.mark.parametrize("name", [name for name in FORMATS if FORMATS[name].trains])
def test_a_bare_checkpoint_has_no_config_to_give(name):
    with pytest.raises(Inexpressible, match="csv or markdown"):
        export(load({"odd": SimpleNamespace(shape=(3, 4))}), name)


def test_the_command_prints_only_the_file(capsys):
    assert main(["export", "gpt2", "--format", "transformers", "--set", "vocab=128k"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["vocab_size"], err) == (128_000, "")


def test_the_command_s_advice_works(capsys):
    asked = ["export", "gpt2", "--set", "qkv_bias=0"]
    assert main(asked) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert "--type gpt_neo" in err
    assert main([*asked, "--type", "gpt_neo"]) == 0
    assert json.loads(capsys.readouterr().out)["model_type"] == "gpt_neo"


def test_the_panel_draws_every_type_in_every_format():
    for model in {model.family.model_type: model for model in presets().values()}.values():
        for name in FORMATS:
            body = draw_panel(model, Options("export", {"format": name}))["body"]
            assert "data-download" in body or "export-refusal" in body


def test_the_panel_uses_another_type_only_where_it_is_needed():
    options = Options("export", {"type": "gpt_neo"})
    assert "GPTNeo" in draw_panel(edit(load("gpt2"), {"qkv_bias": 0}), options)["body"]
    assert "GPT2LMHeadModel" in draw_panel(load("gpt2"), options)["body"]
    assert "export.type" in draw_panel(load("gpt2"), Options("export", {"type": "x"}))["problem"]


def test_a_large_model_is_built_without_its_weights():
    small, large = (export(preset(name), "transformers").usage for name in ("gpt2", "kimi-k2"))
    assert "meta" not in small
    assert 'with torch.device("meta"):' in large

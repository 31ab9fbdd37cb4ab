import json
import re

import pytest

from paramlens import ModelError
from paramlens.features.costs import report as costs_report
from paramlens.features.costs.assumptions import assumptions
from paramlens.features.costs.estimate import Costs, read_usage
from paramlens.features.costs.units import binary_bytes, decimal_bytes, duration
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.model.editing import edit
from paramlens.render.text import Screen
from paramlens.sources.configs import from_config
from paramlens.sources.locate import load
from paramlens.sources.presets import entries, preset

from ..hosts.test_terminal import run

S, F = "sliding_attention", "full_attention"
MIB = 2**20


def costs_of(source, settings=None, **usage):
    model = edit(preset(source) if isinstance(source, str) else from_config(source), settings or {})
    return Costs(model, read_usage(model, **{key: str(value) for key, value in usage.items()}))


def kinds(costs):
    return {layers.kind: layers.layers for layers in costs.running.attention}


def test_gpt2_by_hand():
    costs = costs_of("gpt2")
    assert costs.weights == 2 * 124_439_808
    assert costs.training.size == 16 * 124_439_808
    assert costs.cache == 12 * 2 * 768 * 1024 * 2
    assert {role: n for role, n in costs.running.roles(1024).items() if n} == {
        "attention": 12 * (2 * 4 * 768**2 + 4 * 768 * 1024),
        "ffn": 12 * 2 * 8 * 768**2,
        "head": 2 * 50_257 * 768,
    }


def test_tying_saves_memory_but_no_work():
    tied, untied = costs_of("gpt2"), costs_of("gpt2", {"tied": 0})
    assert untied.weights > tied.weights
    assert untied.running.roles(1024) == tied.running.roles(1024)


@pytest.mark.parametrize(
    ("name", "context", "size"),
    [
        ("llama-2-7b", 4096, 2048 * MIB),
        ("llama-3.1-8b", 131_072, 16_384 * MIB),
        ("mistral-7b", 32_768, 512 * MIB),
        ("deepseek-v3", 1000, 1000 * 70_272),
        ("gemma-3-27b", 131_072, (10 * 131_072 + 52 * 1024) * 16 * 256 * 2),
        ("llama-4-scout", 100_000, (12 * 100_000 + 36 * 8192) * 8 * 256 * 2),
        ("gemma-4-e2b", 4096, (3 * 4096 * 1024 + 12 * 512 * 512) * 2),
        ("mamba-2.8b", 10**9, 64 * 5120 * (16 * 4 + 4 * 2)),
        ("whisper-tiny", 448, 4 * 768 * (448 + 1500) * 2),
        ("t5-small", 100, 6 * 1024 * (100 + 100) * 2),
        ("bert-base", 512, 0),
    ],
)
def test_caches_of_published_models(name, context, size):
    assert costs_of(name, context=context).cache == size
    assert costs_of(name, context=context, batch=3).cache == 3 * size


def test_quantising_the_weights_leaves_the_cache():
    usual, small = costs_of("llama-3-8b"), costs_of("llama-3-8b", precision=4)
    assert (small.weights * 4, small.cache) == (usual.weights, usual.cache)
    assert costs_of("llama-3-8b", precision="float32").cache == 2 * usual.cache
    assert 2 * costs_of("llama-3-8b", cache_precision="FP8").cache == usual.cache


def test_listed_windows_carry_on_at_any_depth():
    assert kinds(costs_of("olmo-3-7b", {"layers": "10m"})) == {
        "full": 2_500_000,
        "sliding": 7_500_000,
    }
    saved = {"model_type": "qwen2", "use_sliding_window": True, "max_window_layers": 3}
    saved |= {"num_hidden_layers": 4, "layer_types": [F, F, F, S]}
    assert kinds(costs_of(saved, {"layers": 12})) == {"full": 3, "sliding": 9}


def test_the_larger_deepseek_v4_picks_more_entries():
    def picks(name):
        return max(layers.top_k for layers in costs_of(name).running.attention)

    assert (picks("deepseek-v4-flash"), picks("deepseek-v4-pro")) == (512, 1024)


@pytest.mark.parametrize(
    "config",
    [
        {"model_type": "gemma3_text", "use_bidirectional_attention": True},
        {"model_type": "ministral3", "is_causal": False},
    ],
)
def test_a_decoder_made_into_an_encoder_has_no_cache(config):
    costs = costs_of(config)
    assert costs.cache == 0
    assert costs.running.scores(100) > 0


def test_a_window_that_the_type_lacks_is_named():
    costs = costs_of({"model_type": "llama", "sliding_window": 16})
    assert kinds(costs) == {"full": 32}
    assert "sliding_window is ignored" in assumptions(costs)["Cache"]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "mistral", "sliding_window": "<wide>"}, "sliding_window"),
        ({"model_type": "gemma2", "layer_types": ["odd_attention"]}, "layer_types"),
        ({"model_type": "gemma3_text", "sliding_window_pattern": 0}, "sliding_window_pattern"),
        ({"model_type": "gpt_neo", "attention_types": 3}, "attention_types"),
        ({"model_type": "mistral", "is_causal": False}, "both ways"),
        ({"model_type": "vit"}, "images"),
    ],
)
def test_what_cannot_be_known_is_withheld(config, cause):
    costs = costs_of(config)
    data = costs_report.as_dict(costs)
    assert (data["cache"], data["flops"]) == (None, None)
    assert cause in data["withheld"]
    assert data["weights"]["bytes"] == 2 * costs.model.inventory.total
    body = draw_panel(costs.model, Options("costs"))["body"]
    assert cause in body
    assert "<wide>" not in body


@pytest.mark.parametrize(
    "settings", [{}, {"layers": 0}, pytest.param({"layers": "10m"}, marks=pytest.mark.full)]
)
def test_every_preset_is_drawn_and_adds_up(settings):
    for name in entries():
        costs = costs_of(name, settings)
        body = draw_panel(costs.model, Options("costs"))["body"]
        assert decimal_bytes(costs.weights + costs.cache) in body
        for bar in re.findall(r"<(?:span|div)>(<i .*?)</(?:span|div)>", body):
            assert sum(map(float, re.findall(r"width:([\d.]+)%", bar))) < 100.01, name
        assert "floor" in costs_report.as_text(costs, Screen(False, 80))
        if flops := costs_report.as_dict(costs)["flops"]:
            assert sum(flops["roles"].values()) == flops["per_token"]


@pytest.mark.parametrize(
    ("key", "text"),
    [("context", "0"), ("context", "1e99"), ("batch", "<b>"), ("cache_precision", '"><b>')],
)
def test_a_bad_option_is_refused_by_name(key, text):
    with pytest.raises(ModelError, match=key.replace("_", " ")):
        costs_of("gpt2", **{key: text})
    panel = draw_panel(preset("gpt2"), Options("costs", {key: text}))
    assert "body" not in panel
    assert "<b>" not in panel["controls"]


def test_units_are_kept_apart():
    assert (decimal_bytes(2**34), binary_bytes(2**34)) == ("17.2 GB", "16.0 GiB")
    assert (decimal_bytes(999_999), binary_bytes(1023 * MIB)) == ("1.00 MB", "1023 MiB")
    assert (decimal_bytes(0), decimal_bytes(10**30)) == ("0 B", "1.00e+06 YB")


def test_a_duration_has_two_figures_however_long_it_is():
    assert duration(3_141) == "3,100 hours (130 days)"
    assert duration(1.23e24) == "1.2e+24 hours (1.4e+20 years)"


def test_the_command():
    arguments = ("costs", "gpt2", "--set", "kv_heads=1", "--context", "1k", "--batch", "2")
    data = json.loads(run(*arguments, "--precision", "fp32", "--json").stdout)
    assert data["cache"]["bytes"] == 12 * 2 * 64 * 1000 * 2 * 4
    assert data["weights"]["bytes"] == 4 * data["total"]
    refused = run("costs", "gpt2", "--precision", "q3")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)


def test_a_checkpoint_with_no_config_gets_weights_and_training(tmp_path):
    table = {"dtype": "F16", "shape": [10, 4], "data_offsets": [0, 80]}
    header = json.dumps({"model.embed_tokens.weight": table}).encode()
    file = tmp_path / "model.safetensors"
    file.write_bytes(len(header).to_bytes(8, "little") + header + bytes(80))
    costs = Costs(model := load(str(file)), read_usage(model))
    data = costs_report.as_dict(costs)
    assert (data["weights"]["bytes"], data["training"]["bytes"], data["cache"]) == (80, 640, None)
    assert "need a config of a type" in costs_report.as_text(costs, Screen(False, 200))
    assert "need a config of a type" in draw_panel(model, Options("costs"))["body"]


def test_training_names_the_logits_that_its_floor_leaves_out():
    costs = costs_of("gpt2", {"vocab": "128k"}, batch="32")
    assert costs.logits == 32 * 1024 * 128_000 * 4
    assert "logits alone add 15.6 GiB" in costs_report.as_text(costs, Screen(False, 200))
    # Kaplan et al.'s 6 × parameters × tokens leaves out only the scores.
    assert costs.training_flops(1000) == pytest.approx(6000 * costs.model.inventory.total, rel=0.06)
    assert costs_of("vit-base").logits == 0

"""Exported configs: read back by us, and with --full, built and run by transformers."""

import json

import pytest

import paramlens
from paramlens.errors import Inexpressible
from paramlens.features.design.brief import Brief, read_budget
from paramlens.features.design.search import design
from paramlens.features.export.formats import export, ways_round
from paramlens.features.export.other_types import PLAIN_DECODERS
from paramlens.model import fields as f
from paramlens.model.editing import edit
from paramlens.model.registry import all_families
from paramlens.sources.links import from_params, to_params
from paramlens.sources.locate import load
from paramlens.sources.presets import entries, preset
from tests.reference.exported import edited, instantiated, run_forward
from tests.reference.record import RECORDED, read_lines, usual_model
from tests.samples import LLAMA, rest_in_full

TYPES = [family.model_type for family in all_families()]
UNTIED_T5 = "flan-t5-base"
PRESETS = [name for name in entries() if name != UNTIED_T5]


def written(source, **settings):
    return json.loads(export(edit(load(source), settings), "transformers").text)


def usual_models(model_type):
    """The type's presets, or else transformers' defaults for it."""
    named = [name for name, entry in entries().items() if entry.config["model_type"] == model_type]
    return [preset(name) for name in named] or [usual_model(model_type)]


def odd_models(model_type):
    return [load(case["config"]) for case in read_lines(RECORDED / f"{model_type}.jsonl")]


def exports_of(models, seeds, small=False):
    """Each edit that is accepted, and its export. A refusal must name a setting."""
    found = []
    for seed in seeds:
        model = edited(models[seed % len(models)], seed, small)
        try:
            found.append((model, export(model, "transformers")))
        except Inexpressible as refusal:
            assert any(f"{key}=" in str(refusal) for key in model.settings)  # noqa: PT017
    assert found
    return found


def test_every_preset_keeps_its_count():
    for name in PRESETS:
        config = written(name)
        assert config["architectures"]
        assert paramlens.count(config).roles == paramlens.count(name).roles


@pytest.mark.parametrize("model_type", rest_in_full(4, TYPES))
def test_edits_keep_their_count(model_type):
    models = usual_models(model_type)[:1] + odd_models(model_type)[:3]
    for model, result in exports_of(models, range(8), small=True):
        assert paramlens.count(json.loads(result.text)).roles == model.inventory.roles


def test_the_source_is_left_as_it_was():
    before = json.dumps(entries()["gemma-4-e2b"].config)
    written("gemma-4-e2b", layers=7, vocab=1000, width=64)
    assert json.dumps(entries()["gemma-4-e2b"].config) == before


def test_every_spelling_is_written_as_a_number():
    config = {"model_type": "gpt2", "n_embd": 96, "hidden_size": 96, "n_layer": "3"}
    assert written(config, width=48).items() >= {"n_embd": 48, "hidden_size": 48}.items()
    assert written(config)["n_layer"] == 3


def test_a_link_s_config_loses_what_was_the_checkpoint_s_and_keeps_the_rest():
    own = {"quantization_config": {"quant_method": "awq"}, "auto_map": {"AutoConfig": "a.B"}}
    model = from_params(to_params(load(LLAMA | own | {"rope_theta": 5e5})))
    config = json.loads(export(model, "transformers").text)
    assert config.keys().isdisjoint(own)
    assert config["rope_theta"] == 5e5


def test_lists_carry_on_along_their_pattern():
    assert written("gpt-oss-20b", layers=3)["layer_types"] == [
        *("sliding_attention", "full_attention", "sliding_attention")
    ]
    assert written("nemotron-3-nano", layers=6)["hybrid_override_pattern"] == "MEMEM*"
    crossing = written({"model_type": "mllama"}, layers=50)["text_config"]["cross_attention_layers"]
    assert crossing == list(range(3, 50, 5))


def test_tokens_stay_inside_a_smaller_vocabulary():
    config = written("smollm3-3b", vocab=1000)
    assert [config[f"{name}_token_id"] for name in ("bos", "eos", "pad")] == [999, 998, None]
    assert written(LLAMA | {"eos_token_id": [2, 128009]}, vocab=1000)["eos_token_id"] == [2]


def test_what_depends_on_a_size_keeps_up():
    assert written("gpt-j-6b", width=512)["rotary_dim"] == 32
    assert written("gemma-2-2b", head_dim=64)["query_pre_attn_scalar"] == 64
    assert written("deepseek-v3", heads=16)["num_key_value_heads"] == 16
    assert written("deepseek-v3", experts=12)["n_group"] == 1
    config = written("qwen3.5-0.8b", width=512, head_dim=128)
    assert config["vision_config"]["out_hidden_size"] == 512
    assert sum(config["text_config"]["rope_parameters"]["mrope_section"]) == 16
    sliced = written({"model_type": "phi", "partial_rotary_factor": 0.4}, width=512, heads=8)
    assert sliced["partial_rotary_factor"] == 24 / 64
    stretch = {"type": "longrope", "long_factor": [2.0] * 48, "short_factor": [1.0] * 48}
    phi = {"model_type": "phi3", "rope_scaling": stretch}
    assert written(phi)["rope_scaling"] == stretch
    assert written(phi, width=512)["rope_scaling"] == {"rope_type": "default"}


def test_layers_with_more_heads_have_the_same_head_size():
    config = {"model_type": "laguna", "num_hidden_layers": 2, "head_dim": None}
    config["num_attention_heads_per_layer"] = [16, 32]
    stated = config | {"head_dim": 2048 // 16}
    assert paramlens.count(config).total == paramlens.count(stated).total


@pytest.mark.parametrize(
    ("source", "settings", "named", "other_type"),
    [
        ("gpt2", {"qkv_bias": 0}, "qkv_bias=0", "gpt_neo"),
        ("gpt2", {"kv_heads": 1}, "kv_heads=1", "gpt_bigcode"),
        ("gpt2", {"positions": "rotary"}, "positions=rotary", "starcoder2"),
        ("llama-2-7b", {"qkv_bias": 1}, "qkv_bias=1", "qwen2"),
        ("llama-2-7b", {"positions": "none"}, "positions=none", None),
        ("llama-2-7b", {"head_dim": 64, "width": 1000}, "heads=32", "mistral"),
        ("llama-2-7b", {"width": 32 * 9}, "head_dim=9", None),
        ("gpt-oss-20b", {"layers": 10**7}, "layers=10000000", None),
        ("mixtral-8x7b", {"experts_per_token": 0}, "experts_per_token=0", None),
        (UNTIED_T5, {}, "tied=0", None),
    ],
)
def test_a_refusal_names_the_setting_and_the_ways_round(source, settings, named, other_type):
    model = edit(load(source), settings)
    with pytest.raises(Inexpressible, match=named) as refusal:
        export(model, "transformers")
    ways = ways_round(model, "transformers", None, refusal.value)
    assert ways.model_type == other_type
    assert ways.settings


def test_another_type_must_have_the_same_tensors():
    with pytest.raises(Inexpressible, match="other tensors"):
        export(preset("qwen3-0.6b"), "transformers", "llama")


@pytest.mark.parametrize("junk", [None, "x", -1, 1e999, [], [[1], {}], {"a": []}, True])
def test_junk_in_keys_that_no_count_reads_is_no_crash(junk):
    keys = ("layer_types", "rope_scaling", "eos_token_id", "n_group", "attention_types")
    keys += ("rotary_dim", "partial_rotary_factor", "moe_layers", "pad_token_id")
    for model_type in ("llama", "gpt_neo", "deepseek_v3", "qwen2_vl", "roberta"):
        config = {"model_type": model_type, **dict.fromkeys(keys, junk)}
        total = paramlens.count(config, layers=5, vocab=99).total
        assert paramlens.count(written(config, layers=5, vocab=99)).total == total


@pytest.mark.full
@pytest.mark.parametrize("name", PRESETS)
def test_transformers_builds_every_preset(name):
    built = instantiated(export(preset(name), "transformers"))
    assert built.num_parameters() == preset(name).inventory.total


@pytest.mark.full
@pytest.mark.parametrize("model_type", TYPES)
def test_transformers_builds_edits_with_the_same_count(model_type):
    usual = exports_of(usual_models(model_type), range(6))
    for model, result in usual + exports_of(odd_models(model_type), range(12)):
        assert instantiated(result).num_parameters() == model.inventory.total, model.changes


@pytest.mark.full
@pytest.mark.parametrize("model_type", TYPES)
def test_small_models_run(model_type):
    for model, result in exports_of(usual_models(model_type), range(100, 112), small=True):
        built = instantiated(result)
        assert built.num_parameters() == model.inventory.total, model.changes
        run_forward(built)
        for name, value in built.config.get_text_config().to_dict().items():
            if name.endswith(("bos_token_id", "eos_token_id", "pad_token_id")) and value:
                assert max(value if isinstance(value, list) else [value]) < model.values[f.vocab]


@pytest.mark.full
@pytest.mark.parametrize("model_type", PLAIN_DECODERS)
def test_other_types_run(model_type):
    small = {"vocab": 99, "width": 64, "heads": 4, "kv_heads": 1, "layers": 3, "ffn": 32}
    if model_type in ("gpt2", "gpt_neo"):
        del small["kv_heads"]
    source = load({"model_type": model_type})
    # A family of another name, so that the model is converted.
    model = edit(source, small)
    model.family = model.family._replace(model_type="other")
    built = instantiated(export(model, "transformers", model_type))
    assert built.num_parameters() == model.inventory.total
    run_forward(built)


@pytest.mark.full
@pytest.mark.parametrize("name", ["gpt2", "llama-3.2-1b", "qwen3-30b-a3b", "gemma-3-270m"])
def test_designs_can_be_built(name):
    candidates = design(Brief(preset(name), {"vocab": "128k"}), read_budget("150M", "total"))
    assert candidates
    for model in (candidate.model for candidate in candidates):
        assert instantiated(export(model, "transformers")).num_parameters() == model.inventory.total

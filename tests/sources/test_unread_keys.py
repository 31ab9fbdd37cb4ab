"""Nothing in a config, and no setting, is silently ignored."""

import pytest

import paramlens
from paramlens.hosts.page.view import complete_view
from paramlens.hosts.terminal.main import main
from paramlens.sources.configs import from_config
from paramlens.sources.links import from_params, to_params
from paramlens.sources.pins import read_pins
from paramlens.sources.presets import presets
from tests.checkpoints.files import write_sparse

LLAMA = {"model_type": "llama", "hidden_size": 2048, "num_hidden_layers": 16}
GEMMA = {"model_type": "gemma3", "text_config": {"hidden_size": 2560}}
MISSPELT = LLAMA | {"num_kv_heads": 8}


def warnings(config):
    return from_config(config).blueprint.warnings


@pytest.mark.parametrize(
    ("base", "extra", "meant"),
    [
        (LLAMA, {"num_kv_heads": 8}, "mean num_key_value_heads?"),
        (LLAMA, {"n_kv_heads": "8"}, "mean num_key_value_heads?"),
        (LLAMA, {"NumKeyValueHeads": 8}, "mean num_key_value_heads?"),
        (LLAMA, {"intermedaite_sise": 8192}, "mean intermediate_size?"),
        (LLAMA, {"vocab_size ": 50_000}, "mean vocab_size?"),
        (LLAMA, {"mlp_ratio": 3.5}, "mean intermediate_size?"),
        (LLAMA, {"tie_embeddings": True}, "mean tie_word_embeddings?"),
        (LLAMA, {"qkv_bias": True}, "mean attention_bias?"),
        (LLAMA, {"d_model": 512}, "reads hidden_size instead"),
        (LLAMA, {"num_local_experts": 8}, "llama does not read it."),
        (LLAMA, {"qk_norm": True}, "llama does not read it."),
        ({"model_type": "cohere"}, {"qk_norm": True}, "mean use_qk_norm?"),
        (LLAMA, {"text_config": {"vocab_size": 9}}, "llama does not read it."),
        ({"model_type": "mistral"}, {"attention_bias": True}, "mistral does not read it."),
        ({"model_type": "gpt2"}, {"block_size": 256}, "mean n_positions?"),
        ({"model_type": "gpt2"}, {"n_head_kv": 4}, "gpt2 does not read it."),
        (GEMMA, {"num_hidden_layers": 4}, "mean text_config.num_hidden_layers?"),
        (GEMMA, {"hidden_size": 64}, "reads text_config.hidden_size instead"),
        (GEMMA, {"vison_config": {"patch_size": 14}}, "mean vision_config?"),
        ({"model_type": "llava"}, {"llm_config": {"vocab_size": 9}}, "mean text_config?"),
    ],
)
def test_an_unread_key_is_named_with_the_one_meant(base, extra, meant):
    [warning], [key] = warnings(base | extra), extra
    assert f'"{key}"' in warning
    assert meant in warning
    assert paramlens.count(base | extra).total == paramlens.count(base).total


@pytest.mark.parametrize(
    ("config", "said"),
    [
        (GEMMA | {"vision_config": {"n_layers": 3}}, "mean vision_config.num_hidden_layers?"),
        (GEMMA | {"text_config": {"head_dims": 64}}, "mean text_config.head_dim?"),
        (GEMMA | {"text_config": {"tie_word_embeddings": False}}, "mean tie_word_embeddings?"),
        ({"model_type": "gpt2", "n_layer": 2, "num_hidden_layers": 4}, "the two disagree"),
        ({"model_type": "gemma", "tie_word_embeddings": None}, "null, which is counted as false"),
        ({"model_type": "opt", "enable_bias": None}, "enable_bias is null"),
    ],
)
def test_sections_second_spellings_and_nulls_are_warned_of(config, said):
    [warning] = warnings(config)
    assert said in warning


def test_keys_that_agree_or_decide_no_tensor_are_quiet():
    idle = {"n_ctx": 99, "sliding_window": 4096, "pretraining_tp": 2, "mlp_bias": None}
    assert not warnings(LLAMA | idle | {"dim": 2048, "num_experts": 1, "use_bias": False})
    assert not warnings(LLAMA | {"qk_norm": False})
    for kind in ("qwen3", "olmo2", "llama4_text"):
        assert not warnings({"model_type": kind, "use_qk_norm": True})
    assert not [name for name, model in presets().items() if model.blueprint.warnings]


def test_another_librarys_config_is_refused_by_its_keys():
    sizes = {"dim": 4096, "n_layers": 32, "n_heads": 32, "n_kv_heads": 8}
    with pytest.raises(paramlens.ModelError) as refusal:
        paramlens.count({"model_type": "llama", **sizes})
    assert all(f'"{key}"' in str(refusal.value) for key in sizes)
    assert "for num_key_value_heads" in str(refusal.value)


def test_a_flood_of_keys_gets_a_few_warnings():
    flood = {"n_kv_heads" + "_" * n: 8 for n in range(40)}
    assert warnings(LLAMA | flood)[5:] == ("35 more keys are not counted either.",)


def test_a_warning_reaches_every_host(tmp_path, capsys):
    count = paramlens.count(MISSPELT)
    linked = from_params(to_params(from_config(MISSPELT)))
    shown = (count.as_dict()["notes"][0], count._repr_html_(), str(complete_view(linked)))
    assert all("Did you mean num_key_value_heads?" in text for text in shown)
    file = tmp_path / "config.json"
    file.write_text(str(MISSPELT))
    main(["count", str(file)])
    under_total = capsys.readouterr().out.partition("in your Llama config\n")[2]
    assert under_total.startswith('Warning: The config\'s "num_kv_heads" (8)')
    assert under_total.count("num_kv_heads") == 1


def test_a_setting_that_changes_nothing_is_named():
    notes = paramlens.count("llama-3-8b", context=99, layers=2).notes
    assert [note for note in notes if "setting" in note] == [
        "The setting context=99 does not change this model's count."
    ]
    assert not paramlens.count("gpt2", context=99).notes


@pytest.mark.parametrize(
    "command",
    [
        "count gpt2 --set layers=2 --set layers=3",
        "design --budget 1B --set layers=2 --set layers=3",
        "compare gpt2 gpt2:layers=2:layers=3",
    ],
)
def test_a_setting_with_two_values_is_refused(command, capsys):
    assert main(command.split()) == 2
    assert '"layers" is given twice, as "2" and "3"' in capsys.readouterr().err


def test_a_link_with_two_values_is_refused():
    assert "given twice" in read_pins("gpt2:layers=2:layers=3").problems[0]
    with pytest.raises(paramlens.ModelError, match="given twice"):
        from_params({"layers": "2&3"})
    assert from_params({"layers": "2&2"}).settings["layers"] == 2


def test_a_checkpoint_alone_says_why_it_has_no_settings(tmp_path):
    file = tmp_path / "model.safetensors"
    write_sparse(file, {"wte.weight": ("F32", 8, 4)})
    with pytest.raises(paramlens.ModelError, match='from its tensors, so "tied" cannot be set'):
        paramlens.count(file, tied=1)

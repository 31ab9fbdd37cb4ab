"""A type that we lack is counted as the class that it names, unless its config says otherwise."""

import subprocess
import sys

import pytest

import paramlens
from paramlens.model.registry import all_families
from paramlens.model.renamed import family_of_class
from paramlens.sources.configs import from_config
from paramlens.sources.links import from_params, to_params
from paramlens.sources.presets import entries

LLAMA = {
    "model_type": "llama",
    "architectures": ["LlamaForCausalLM"],
    "vocab_size": 100,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "tie_word_embeddings": False,
}
RENAMED = LLAMA | {"model_type": "acme"}
OWN_CODE = {"auto_map": {"AutoModelForCausalLM": "modeling_acme.LlamaForCausalLM"}}


@pytest.mark.parametrize("name", ["gpt2", "llama-3-8b", "deepseek-v3", "qwen3.5-0.8b"])
def test_it_counts_as_its_class_and_says_so(name):
    usual = from_config(entries()[name].config)
    named = next(c for c, task in usual.family.tasks.items() if task == usual.blueprint.task)
    model = from_config({**usual.blueprint.data, "model_type": "acme", "architectures": [named]})
    for opened in (model, from_params(to_params(model))):
        assert opened.inventory.roles == usual.inventory.roles
        assert '"acme"' in opened.blueprint.notes[0]
        assert named in opened.blueprint.notes[0]


def test_every_class_leads_to_a_family_that_has_it():
    assert family_of_class("LlamaForCausalLM").model_type == "llama"
    assert family_of_class("GPT2LMHeadModel").model_type == "gpt2"
    for family in all_families():
        for name in family.facts.classes.values():
            assert name in family_of_class(name).facts.classes.values()


def test_its_publishers_copy_of_the_class_counts_if_every_key_is_accounted_for():
    harmless = {"ep_size": 1, "rope_theta": 1e4, "moe_layer_freq": 1, "n_embd": 64}
    assert paramlens.count(RENAMED | OWN_CODE | harmless).total == paramlens.count(LLAMA).total


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"architectures": ["AcmeForCausalLM"]}, "give its safetensors"),
        ({"architectures": None}, "give its safetensors"),
        ({"num_experts": 8}, "num_experts"),
        ({"attention_head_dim": 32}, "attention_head_dim"),
        ({"vision_config": {"depth": 2}}, "vision_config"),
        ({"mm_vision_tower": "clip"}, "mm_vision_tower"),
        ({"hidden_size": "wide"}, "hidden_size"),
        (OWN_CODE | {"use_qk_norm": True}, "use_qk_norm"),
        (OWN_CODE | {"kv_lora_rank": 16}, "kv_lora_rank"),
        ({"auto_map": {"AutoModelForCausalLM": "acme.AcmeForCausalLM"}}, "AcmeForCausalLM"),
    ],
)
def test_a_sign_of_other_tensors_refuses_it(keys, cause):
    with pytest.raises(paramlens.ModelError, match=f'cannot count the model type "acme".*{cause}'):
        paramlens.count(RENAMED | keys)


@pytest.mark.parametrize("key", ["intermediate_size", "tie_word_embeddings"])
def test_its_publishers_defaults_are_not_guessed(key):
    config = {name: value for name, value in RENAMED.items() if name != key}
    assert paramlens.count(config).total
    with pytest.raises(paramlens.ModelError, match=f"leaves {key}"):
        paramlens.count(config | OWN_CODE)


def test_an_unread_switch_is_a_warning_where_the_class_is_transformers_own():
    assert not from_config(RENAMED).blueprint.warnings
    assert "use_post_norm" in from_config(RENAMED | {"use_post_norm": True}).blueprint.warnings[0]
    normed = RENAMED | {"architectures": ["Qwen3ForCausalLM"], "use_qk_norm": False}
    assert "use_qk_norm" in from_config(normed).blueprint.warnings[0]


def test_norms_that_the_class_lacks_are_refused():
    with pytest.raises(ValueError, match="use_qk_norm"):
        from_config(RENAMED | {"use_qk_norm": True})


def test_only_its_own_family_is_imported():
    code = f"import sys, paramlens; paramlens.count({RENAMED}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    families = {name.split(".")[2] for name in modules if name.startswith("paramlens.families.")}
    assert families == {"llama", "_decoders", "recorded"}

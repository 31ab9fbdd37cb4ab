"""Planning a fine-tune or a run: memory floors, hours, and LoRA in the other features."""

import json
import re

import pytest

import paramlens
from paramlens import ModelError
from paramlens.features.costs.tuning import Tuning
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.model.editing import edit
from paramlens.sources.configs import from_config
from paramlens.sources.presets import preset

from ..checkpoints.files import write_safetensors

SMALL = {"model_type": "llama", "vocab_size": 96, "hidden_size": 64, "intermediate_size": 128,
         "num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 2}  # fmt: skip
ADAPTER = {"peft_type": "LORA", "r": 16, "target_modules": ["v_proj", "q_proj"], "bias": "none",
           "base_model_name_or_path": "meta-llama/Meta-Llama-3-8B-Instruct",
           "rank_pattern": {}}  # fmt: skip


def costs(name, **options):
    return paramlens.costs(name, **options).as_dict()


def test_a_run_of_gpt2():
    run = costs("gpt2", tokens="2.5B", card="A100", cards=8, utilisation="50%")["training"]
    matrices, scores = 12 * 12 * 768**2 + 50257 * 768, 12 * 2 * 768 * 512
    assert run["flops"] == 6 * (matrices + scores) * 2_500_000_000
    assert round(run["flops"] / 1e18, 2) == 1.99
    assert run["tokens_per_parameter"] == pytest.approx(20.09, abs=0.01)
    assert run["hours"] == pytest.approx(run["flops"] / (8 * 156e12) / 3600)
    assert costs("gpt2", tokens="3.6M", throughput="1k")["training"]["hours"] == 1


@pytest.mark.parametrize(
    "option", [{"tokens": "many"}, {"tokens": 0}, {"card": "z80"}, {"utilisation": 140}]
)
def test_a_bad_option_is_named_and_can_be_reset(option):
    ((key, value),) = option.items()
    with pytest.raises(ModelError, match=key):
        costs("gpt2", **option)
    panel = draw_panel(preset("gpt2"), Options("costs", {key: str(value)}))
    assert f"Reset the {key}" in panel["controls"]


def test_floors_of_an_8b_model():
    floors = costs("llama-3-8b", lora=16, lora_targets="all")["fine_tuning"]
    total, tables = 8_030_261_248, 2 * 128_256 * 4096 + 266_240
    assert floors["full"]["bytes"] == 16 * total
    assert floors["lora"]["bytes"] == 2 * total + 16 * 41_943_040
    bits = 8 * (floors["qlora"]["frozen"] - 2 * tables) / (total - tables)
    assert bits == pytest.approx(4.127, abs=0.001)
    assert floors["full"]["left"]["80 GiB"] is None
    assert floors["qlora"]["left"]["16 GiB"] == 16 * 2**30 - floors["qlora"]["bytes"]
    planned = costs("llama-3-8b", lora=16, lora_targets="all", precision="int4")
    assert planned["training"]["bytes"] == floors["qlora"]["bytes"]


@pytest.mark.parametrize("name", ["llama-3-8b", "gpt2", "mixtral-8x7b"])
def test_half_the_examples_rank_trains_half_as_much(name):
    example, typed = (costs(name, lora=rank)["fine_tuning"] for rank in (0, 8))
    assert example["settings"] == typed["settings"] | {"lora": 16}
    assert example["lora"]["trainable"] == 2 * typed["lora"]["trainable"]


def test_floors_are_in_the_unit_of_the_cards_and_say_what_is_left():
    body = draw_panel(preset("llama-3-8b"), Options("costs"))["body"]
    answer = body[body.index("<h3>To fine-tune it") : body.index("<h3>To train it")]
    text = " ".join(re.sub(r"<[^>]+>", " ", answer).split())
    assert "LoRA 15.1 GiB 0.941 GiB left 8.94 GiB left" in text
    assert set(re.findall(r"\d (\w+B)\b", text)) == {"GiB"}


def test_added_tokens_cost_twice_as_much_untied():
    assert costs("gpt2", add_tokens=10)["added_tokens"] == {
        "tokens": 10,
        "tied": 7680,
        "untied": 15360,
    }


def held(tensors):
    return sum(tensor.numel() * tensor.element_size() for tensor in tensors)


def built(config):
    import torch
    import transformers

    own = transformers.AutoConfig.for_model(**config)
    return transformers.AutoModelForCausalLM.from_config(own, dtype=torch.bfloat16)


def backward(model):
    import torch

    tokens = torch.arange(16).view(2, 8)
    model(input_ids=tokens, labels=tokens).loss.backward()


def moments(optimiser):
    return held(
        state[key] for state in optimiser.state.values() for key in ("exp_avg", "exp_avg_sq")
    )


@pytest.mark.full
@pytest.mark.parametrize("config", [SMALL, SMALL | {"tie_word_embeddings": True}])
def test_full_training_against_a_step_in_torch(config):
    import torch

    model = built(config)
    backward(model)
    weights = list(model.parameters())
    masters = [weight.detach().float().requires_grad_() for weight in weights]
    for master, weight in zip(masters, weights, strict=True):
        master.grad = weight.grad.float()
    (optimiser := torch.optim.AdamW(masters)).step()
    assert Tuning(from_config(config)).floors["full"].parts == {
        "frozen": 0,
        "weights": held(weights),
        "gradients": held(weight.grad for weight in weights),
        "master_weights": held(masters),
        "moments": moments(optimiser),
    }


@pytest.mark.full
@pytest.mark.parametrize(
    "settings", [{"lora_targets": "all"}, {"dora": 1}, {"lora_whole": "both"}], ids=str
)
def test_lora_against_a_step_in_torch(settings):
    import torch
    from peft import get_peft_model

    ours, exported = edit(from_config(SMALL), {"lora": 4, **settings}), {}
    exec(paramlens.export(SMALL, "peft", lora=4, **settings), exported)
    model = get_peft_model(built(SMALL), exported["config"])
    backward(model)
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    (optimiser := torch.optim.AdamW(trained)).step()
    assert Tuning(ours).floors["lora"].parts == {
        "frozen": held(weight for weight in model.parameters() if not weight.requires_grad),
        "weights": held(trained),
        "gradients": held(weight.grad for weight in trained),
        "master_weights": 0,
        "moments": moments(optimiser),
    }


def test_the_export_names_the_modules():
    text = paramlens.export("gpt2", "peft", lora=8, lora_targets="attention", lora_whole="table")
    assert 'target_modules=["c_attn", "attn.c_proj"]' in text
    assert 'modules_to_save=["wte"]' in text
    assert paramlens.export("gpt2", lora=8) == paramlens.export("gpt2")
    with pytest.raises(ModelError, match="needs a rank"):
        paramlens.export("gpt2", "peft")


@pytest.mark.parametrize(
    ("number", "title"),
    [
        ("6,815,744", "LoRA of rank 16 on Q and V"),
        ("41.9M", "LoRA of rank 16 on all linear layers"),
        ("8,037,076,992", "The model with LoRA of rank 16 on Q and V"),
        (
            "trainable params: 3407872 || all params: 8033669120 || trainable%: 0.04",
            "LoRA of rank 8 on Q and V",
        ),
        ("43,319,296", "DoRA of rank 16 on all linear layers"),
    ],
)
def test_explain_finds_the_rank_and_targets(number, title):
    first = paramlens.explain("llama-3-8b", number).as_dict()["matches"][0]
    assert (first["title"], first["inference"]) == (title, None)


def test_explain_doubts_a_line_from_another_model():
    line = "trainable params: 6,815,744 || all params: 7,248,547,840 || trainable%: 0.0940"
    assert (
        "not 7,248,547,840"
        in paramlens.explain("llama-3-8b", line).as_dict()["matches"][0]["inference"]
    )
    assert paramlens.explain("llama-3-8b", "6,815,745").as_dict()["matches"] == []


def test_the_picture_has_the_thin_matrices():
    body = draw_panel(edit(preset("llama-3-8b"), {"lora": 16}), Options("picture"))["body"]
    drawn = [name in body for name in ("query.lora_A", "value.lora_B", "key.lora_A")]
    assert drawn == [True, True, False]
    assert "picture-trained" in body


def test_an_adapters_config_is_counted_on_its_base(tmp_path):
    (path := tmp_path / "adapter_config.json").write_text(json.dumps(ADAPTER))
    for source in (path, tmp_path):
        count = paramlens.count(source)
        assert (count.trainable, count.total) == (6_815_744, 8_037_076_992)
        assert "rank 16 on q_proj, v_proj" in count.notes[0]
        assert "0.085%" in count.notes[0]


def test_an_adapters_folder_gives_its_share(tmp_path):
    (tmp_path / "adapter_config.json").write_text(json.dumps(ADAPTER))
    name = "base_model.model.model.layers.0.self_attn.q_proj.lora_A.weight"
    write_safetensors(tmp_path / "adapter_model.safetensors", {name: ("F32", 16, 4096)})
    count = paramlens.count(tmp_path)
    assert count.total == 65_536
    assert "rank is 16, on q_proj, v_proj. It trains 0.000816%" in count.notes[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            {"base_model_name_or_path": "org/own"},
            "hf:org/own and set lora=16 lora_targets=q_proj,v_proj",
        ),
        ({"rank_pattern": {"q_proj": 4}}, "rank_pattern"),
        ({"layers_to_transform": 0}, "layers_to_transform"),
        ({"bias": "all"}, "bias"),
        ({"target_modules": ".*proj"}, "target_modules"),
        ({"modules_to_save": ["norm"]}, "modules_to_save"),
        ({"task_type": "SEQ_CLS"}, "labels"),
        ({"peft_type": "IA3"}, "IA3"),
    ],
)
def test_an_adapter_that_we_cannot_count_is_refused(change, cause):
    with pytest.raises(ModelError, match=cause):
        paramlens.count(ADAPTER | change)

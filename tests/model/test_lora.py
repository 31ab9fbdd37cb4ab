"""LoRA's count against PEFT's, and `labels` against transformers' classifiers."""

import json

import pytest

import paramlens
from paramlens import ModelError
from paramlens.model import lora, modules
from paramlens.model.editing import edit
from paramlens.sources.configs import from_config
from paramlens.sources.links import from_params, to_link, to_params
from paramlens.sources.presets import entries, preset

from ..reference import meta_model, peft_model
from ..reference import modules as recorder
from ..reference.differential import sound_cases
from ..reference.record import RECORDED, read_lines

TYPES = sorted(path.stem for path in RECORDED.glob("*.jsonl"))
REFUSED = {"emu3", "qwen3_omni_moe", "xlstm", "zamba", "zamba2"}
COUNTED = [name for name in TYPES if name not in REFUSED]


def counts(model, settings):
    inventory = edit(model, settings).inventory
    return [inventory.trainable, inventory.total]


@pytest.mark.parametrize("model_type", COUNTED)
def test_as_peft_was_recorded(model_type):
    rows = read_lines(recorder.COUNTS / f"{model_type}.jsonl")
    assert any(theirs for row in rows for _, theirs in row["checks"])
    for row in rows:
        model = from_config(row["config"])
        for settings, theirs in row["checks"]:
            if theirs:
                assert counts(model, settings) == theirs
            else:
                with pytest.raises(ModelError):
                    edit(model, settings)


@pytest.mark.parametrize("model_type", sorted(REFUSED))
def test_a_type_that_did_not_match_is_refused(model_type):
    model = from_config(read_lines(RECORDED / f"{model_type}.jsonl")[0]["config"])
    with pytest.raises(ModelError, match=model_type):
        edit(model, {"lora": 8})


@pytest.mark.full
@pytest.mark.parametrize("model_type", COUNTED)
def test_with_peft_on_configs_that_were_not_recorded(model_type):
    for number, case in enumerate(sound_cases(model_type, 1000, 2)):
        model = from_config(case["config"])
        try:
            words = lora.Targets(model).words()
        except ModelError:
            continue  # It has a tensor that no recorded config had.
        for word in words[number::2]:
            adapted = edit(model, {"lora": 5, "lora_targets": word})
            assert counts(adapted, {}) == peft_model.counts(case["config"], adapted.lora.arguments)


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("llama-3.2-1b", {"lora_targets": "embed_tokens,lm_head,o_proj", "dora": 1}),
        ("llama-3.2-1b", {"lora_whole": "head"}),
        ("llama-3.2-1b", {"lora_whole": "table", "labels": 3, "lora_targets": "all"}),
        ("roberta-base", {"labels": 5, "lora_targets": "query,dense"}),
        ("gemma-3-4b", {"lora_targets": "qv"}),
        ("deepseek-v2-lite", {"lora_targets": "gate_proj,up_proj,down_proj"}),
        ("mistral-small-4", {"lora_targets": "all"}),
        ("mamba-2.8b", {"lora_targets": "x_proj,in_proj"}),
    ],
)
def test_named_modules_with_peft(name, settings):
    model = edit(preset(name), {"lora": 8, **settings})
    assert counts(model, {}) == peft_model.counts(
        model.blueprint.data | labels(settings), model.lora.arguments
    )


def labels(settings):
    return {"num_labels": settings["labels"]} if "labels" in settings else {}


@pytest.mark.parametrize(
    ("name", "rank", "targets", "trainable"),
    [
        ("llama-3-8b", 16, "qv", 6_815_744),
        ("llama-3-8b", 16, "all", 41_943_040),
        ("qwen3-8b", 16, "qv", 7_667_712),
        ("qwen3-8b", 16, "all-linear", 43_646_976),
        ("llama-3-8b", 16, "['q_proj', 'v_proj']", 6_815_744),
        ("gpt2", 8, "qkv", 294_912),
        ("vit-base", 16, "qv", 12 * 2 * 16 * (768 + 768)),
    ],
)
def test_well_known_counts(name, rank, targets, trainable):
    count = paramlens.count(name, lora=rank, lora_targets=targets)
    assert (count.trainable, count.total) == (trainable, paramlens.count(name).total + trainable)
    assert sum(tensor.total for tensor in count.tensors) == count.total


def test_every_preset_takes_a_rank():
    for name in entries():
        inventory = edit(preset(name), {"lora": 8}).inventory
        assert 0 < inventory.trainable < inventory.total, name


def test_qv_means_modules_that_are_named_so():
    """Keys and values have one shape, so no count would show them swapped."""
    for model_type in COUNTED:
        for entry in modules.recorded(model_type)["modules"]:
            own = entry["of"][0].removesuffix(".weight").rpartition("attention.")[2]
            if own in ("query", "key", "value") and len(entry["of"]) == 1:
                leaf = entry["name"].rpartition(".")[2].lower()
                said = leaf.removeprefix("w").removeprefix("project_").removeprefix("to_")[0]
                assert said not in set("qkv") - {own[0]}, (model_type, entry)


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("gpt2", {"lora_targets": "qv"}, "c_attn"),
        ("phi-3-mini", {"lora_targets": "qv"}, "qkv_proj"),
        ("deepseek-v3", {"lora_targets": "qv"}, "kv_b_proj"),
        ("mamba-2.8b", {"lora_targets": "attention"}, "no attention"),
        ("mamba-2.8b", {"lora_targets": "all"}, "out_proj"),
        ("llama-3-8b", {"lora_targets": "experts"}, "no experts"),
        ("llama-3-8b", {"lora_targets": "q_prj"}, 'mean "q_proj"'),
        ("llama-3-8b", {"lora_targets": "<b>"}, "names of modules"),
        ("mixtral-8x7b", {"lora_targets": "w1"}, "only together"),
        ("mixtral-8x7b", {"lora_targets": "all", "dora": 1}, "no DoRA"),
        ("gpt2", {"gated": 1}, "ffn.gate"),
    ],
)
def test_what_peft_lacks_is_refused_by_name(name, settings, cause):
    with pytest.raises(ModelError, match=cause):
        paramlens.count(name, lora=8, **settings)


def test_settings_that_are_off_leave_no_trace():
    model = edit(preset("gpt2"), {"lora": 0, "dora": 0, "labels": 0})
    assert (to_link(model), model.settings) == ("model=gpt2", preset("gpt2").settings)


@pytest.mark.parametrize("source", [preset("llama-3-8b"), from_config({"model_type": "qwen2"})])
def test_a_link_keeps_them_and_can_undo_them(source):
    model = edit(source, {"lora": 4, "lora_targets": "q_proj,up_proj", "labels": 2})
    again = from_params(to_params(model))
    assert counts(again, {}) == counts(model, {})
    assert to_link(edit(again, {"lora": 0, "labels": 0}).base) == to_link(source)


def test_labels_make_a_classifier():
    assert paramlens.count("llama-3-8b", labels=3).total == 7_504_936_960
    with pytest.raises(ModelError, match="classifier"):
        paramlens.count("mamba-2.8b", labels=3)


def test_labels_give_the_classifiers_that_transformers_was_recorded_with():
    seen = 0
    for case in (case for name in TYPES for case in read_lines(RECORDED / f"{name}.jsonl")):
        config = dict(case["config"])
        if (config.pop("architectures", None) or [""])[0].endswith("ForSequenceClassification"):
            named = from_config(case["config"])
            # With no class named, some types with towers load as their language model alone.
            if (wanted := named.value("labels")) and named.family.title == from_config(
                config
            ).family.title:
                total = edit(from_config(config), {"labels": wanted}).inventory.total
                assert total == sum(case["roles"].values()), config
                seen += 1
    assert seen > 50


@pytest.mark.full
def test_an_exported_classifier_builds():
    config = json.loads(paramlens.export("qwen3-0.6b", labels=7))
    built = sum(meta_model.counts(config)["roles"].values())
    assert built == paramlens.count("qwen3-0.6b", labels=7).total


@pytest.mark.parametrize(
    ("task", "spared"),
    [("Token", ["classifier"]), ("Sequence", ["classifier.dense", "classifier.out_proj"])],
)
def test_robertas_classifiers_are_spared_by_their_own_names(task, spared):
    config = {"model_type": "roberta", "architectures": [f"RobertaFor{task}Classification"]}
    model = edit(from_config(config), {"lora": 4, "lora_targets": "all"})
    assert model.lora.arguments["exclude_modules"] == spared

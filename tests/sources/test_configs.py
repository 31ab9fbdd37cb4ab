"""What a config means: refusals, notes, settings and links."""

import copy
import json
import random

import pytest

import paramlens
from paramlens.hosts.page.view import complete_view
from paramlens.model.config import Config
from paramlens.model.editing import edit
from paramlens.model.patterns import Pattern
from paramlens.model.registry import Facts
from paramlens.sources.configs import from_config
from paramlens.sources.links import from_params, to_link, to_params
from paramlens.sources.presets import entries
from tests.reference.record import RECORDED, read_lines
from tests.samples import LLAMA, LLAMA_TOTAL, rest_in_full

TYPES = sorted(file.stem for file in RECORDED.iterdir())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            {"model_type": "llama_pro", "architectures": None},
            'model type "llama_pro". For an exact count.*hf:org/name',
        ),
        ({"model_type": "Llama", "architectures": None}, 'model type "Llama"'),
        ({"model_type": "xlm_roberta", "architectures": None}, "xlm_roberta"),
        ({"model_type": "_gpt", "architectures": None}, "_gpt"),
        ({"model_type": None}, "no model_type"),
        ({"architectures": ["LlavaLlamaForCausalLM"]}, 'class "LlavaLlamaForCausalLM"'),
        ({"hidden_size": -1}, "hidden_size must be from 1 to 1,000,000"),
        ({"hidden_size": 4096.5}, "hidden_size must be a whole number"),
        ({"hidden_size": True}, "hidden_size must be a whole number"),
        ({"hidden_size": None}, "hidden_size must be a whole number"),
        ({"hidden_size": 4100}, "must divide the width"),
        ({"intermediate_size": [1, 2]}, "intermediate_size"),
        ({"tie_word_embeddings": "maybe"}, "true or false"),
        ({"hidden_act": "xielu"}, "no parameters of its own"),
        ({"pruned_heads": {"0": [1]}}, "pruned_heads"),
        ({"model_type": "gpt2", "architectures": None, "add_cross_attention": True}, "add_cross"),
    ],
)
def test_what_cannot_be_counted_is_refused_by_name(change, cause):
    with pytest.raises(paramlens.ModelError, match=cause):
        paramlens.count(LLAMA | change)


def test_notes_say_what_is_left_out_or_assumed():
    assert paramlens.count(LLAMA).notes == []
    config = LLAMA | {"quantization_config": {"quant_method": "awq"}, "num_nextn_predict_layers": 1}
    del config["tie_word_embeddings"]
    result = paramlens.count(config)
    assert result.total == LLAMA_TOTAL
    for note, words in zip(
        result.notes, ("prediction", "awq", "tie_word_embeddings = false"), strict=True
    ):
        assert words in note
    assert "ignores" in paramlens.count({"model_type": "mpt", "expansion_ratio": 2}).notes[0]


@pytest.mark.parametrize(
    ("name", "key"),
    [("llama-3-8b", "experts"), ("mamba-2.8b", "heads"), ("qwen3-30b-a3b", "ffn")],
)
def test_a_setting_that_does_not_apply_is_refused_with_those_that_do(name, key):
    with pytest.raises(paramlens.ModelError, match=f'no setting "{key}". It has tied, .*layers'):
        paramlens.count(name, **{key: 8})


def test_uneven_heads_that_transformers_builds_are_counted_with_a_note_but_cannot_be_typed():
    config = LLAMA | {"model_type": "mistral", "architectures": None, "hidden_size": 4100}
    result = paramlens.count(config, layers=1)
    assert result.roles["attention"] == 2 * 4100 * (4096 + 1024)
    assert "must divide the width (4,100)" in result.notes[0]
    assert paramlens.count(config, width=4096).notes == []
    with pytest.raises(paramlens.ModelError, match="must divide"):
        paramlens.count(config, width=4101)


def test_settings_change_a_model_as_its_config_would():
    config = entries()["mixtral-8x7b"].config
    changed = {"num_local_experts": 20, "num_experts_per_tok": 3, "intermediate_size": 999}
    edited = paramlens.count(config, experts=20, experts_per_token=3, ffn=999)
    assert edited.as_dict() == paramlens.count(config | changed).as_dict()
    with pytest.raises(paramlens.ModelError, match=r"cannot exceed the experts \(8\)"):
        paramlens.count(config, experts_per_token=9)
    assert paramlens.count(LLAMA, gated=0).total == LLAMA_TOTAL - 32 * 4096 * 14336


@pytest.mark.parametrize("change", [{"heads": 64}, {"width": 8192}])
def test_a_preset_takes_an_edit_as_its_published_config_does(change):
    assert paramlens.count("llama-3-8b", **change).total == paramlens.count(LLAMA, **change).total


def test_with_no_experts_nothing_is_routed():
    assert "active" not in paramlens.count("mixtral-8x7b", experts=0).conventions


def test_a_hub_name_is_pointed_to_its_preset():
    with pytest.raises(paramlens.ModelError, match=r'no such file.*"hf:meta.*"llama-3-8b"'):
        paramlens.count("meta-llama/Meta-Llama-3-8B")


def test_doubling_an_irregular_hybrid_doubles_each_kind_of_layer():
    config = {
        "model_type": "lfm2",
        "num_hidden_layers": 16,
        "full_attn_idxs": [2, 5, 8, 10, 12, 14],
    }
    once, twice = (paramlens.count(config, layers=n).roles for n in (16, 32))
    assert twice["attention"] == 2 * once["attention"]


def test_changing_layers_keeps_a_hybrids_pattern():
    kinds = ["linear_attention"] * 3 + ["full_attention"]

    def config(repeats):
        return {
            "model_type": "qwen3_next",
            "num_hidden_layers": 4 * repeats,
            "layer_types": kinds * repeats,
        }

    for repeats in (1, 30):
        assert (
            paramlens.count(config(3), layers=4 * repeats).roles
            == paramlens.count(config(repeats)).roles
        )


@pytest.mark.parametrize(
    ("seen", "carried_on"),
    [("aaabaaab", "aaabaaabaaab"), ("ddeeeeee", "ddeeeeeeeeee"), ("abcbbabb", "abcbbabbabcb")],
)
def test_a_pattern_carries_on(seen, carried_on):
    pattern = Pattern.of(seen)
    assert "".join(map(pattern.at, range(12))) == carried_on
    for layers in range(13):
        assert pattern.rule(seen[0])(layers).bit_count() == carried_on[:layers].count(seen[0])


@pytest.mark.parametrize("model_type", rest_in_full(6, TYPES))
def test_a_link_restores_a_config_and_the_page_can_draw_it(model_type):
    for case in read_lines(RECORDED / f"{model_type}.jsonl"):
        model = edit(from_config(case["config"]), {"layers": 5})
        restored = from_params(to_params(model))
        assert restored.inventory.roles == model.inventory.roles
        assert restored.blueprint.notes == model.blueprint.notes
        assert complete_view(restored) == complete_view(model)


def test_a_link_is_short_and_leaves_out_local_paths():
    noise = random.Random(0)
    config = LLAMA | {
        "_name_or_path": "/home/someone/secret",
        "long_factor": [noise.random() for _ in range(500)],
        "sliding_window": 99,
    }
    assert len(to_link(from_config(config))) < 400
    data = from_params(to_params(from_config(config))).blueprint.data
    assert data == LLAMA | {"sliding_window": 99}


def test_links_in_format_1_keep_opening():
    packed = (
        "1.eNpVjkFuAjEMRe_idRZlhqJhtpW6oieoqsiMXbDqJChxaKcVdye0IJWl__tfzz-AedqL8WQ1c4HxFTaKAZ9"
        "TfsJaUDcv8OZgz0ieJMAYq2q7hYijL_LNMC4f1isHEo1zYBI0voLFsu8bCfjlD6mISYqew5aJJO6aa1isu4YT"
        "sXqbD20BepGDg1iDRzOOv6OLvvX77g9c7Yoz53_xB8_-iFr51h8cmLD_TJnuvO-ohR0c04Tb26vd0D2uTmd0u"
        "17B"
    )
    assert from_params({"config": packed, "tied": "1"}).inventory.total == 7_504_924_672
    for broken, cause in (
        (packed[:-9], "cut short"),
        ("2" + packed[1:], "newer"),
        ("é", "damaged"),
    ):
        with pytest.raises(paramlens.ModelError, match=cause):
            from_params({"config": broken})


ODD_VALUES = (
    None,
    0,
    -1,
    10**9,
    1.5,
    "",
    "x",
    True,
    [],
    [0],
    [[]],
    ["x"],
    {},
    {"a": 1},
    float("inf"),
)


def paths(config, above=()):
    for key, value in config.items():
        yield (*above, key)
        if isinstance(value, dict):
            yield from paths(value, (*above, key))


@pytest.mark.parametrize("model_type", rest_in_full(12, TYPES))
def test_no_value_of_any_key_crashes_a_family(model_type):
    cases = read_lines(RECORDED / f"{model_type}.jsonl")
    config = max((case["config"] for case in cases), key=lambda c: len(json.dumps(c)))
    refused = 0
    for *sections, key in paths(config):
        for value in ODD_VALUES:
            changed = inner = copy.deepcopy(config)
            for section in sections:
                inner = inner[section]
            inner[key] = value
            try:
                assert paramlens.count(changed).total > 0
            except paramlens.ModelError:
                refused += 1
    assert refused


@pytest.mark.parametrize("model_type", ["mistral3", "kimi_k25"])
@pytest.mark.parametrize(
    ("top", "text", "tied", "noted"),
    [
        (None, None, 0, True),
        (None, False, 0, True),
        (None, True, 1, False),
        (True, None, 1, False),
    ],
)
def test_a_wrapper_with_no_flag_is_tied_as_its_language_model(model_type, top, text, tied, noted):
    def flag(value):
        return {} if value is None else {"tie_word_embeddings": value}

    count = paramlens.count({"model_type": model_type, "text_config": flag(text), **flag(top)})
    assert count.settings["tied"] == tied
    assert any("transformers would tie the head" in note for note in count.notes) == noted


def test_mistral_small_is_counted_as_published():
    text = {"head_dim": 128, "hidden_size": 5120, "intermediate_size": 32_768}
    text |= {"num_hidden_layers": 40, "vocab_size": 131_072}
    config = {"model_type": "mistral3", "text_config": text, "vision_config": {"patch_size": 14}}
    assert paramlens.count(config).total == 24_011_361_280


def test_two_aliases_of_one_key_must_agree():
    facts = Facts(aliases={"a": "key", "b": "key"})
    assert Config({"a": 16, "b": 16, "key": 3}, facts).size("key") == 16
    with pytest.raises(paramlens.ModelError, match="a and b must agree"):
        Config({"b": 16, "a": 32}, facts).size("key")

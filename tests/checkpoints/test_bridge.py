"""From stored values to parameters, and where a config and its files disagree."""

import json

import pytest

import paramlens
from paramlens.sources.presets import entries

from .files import CONFIG, FFN, TOTAL, VOCAB, WIDTH, changes, header_of, llama, read_bytes


def counted(tensors, config=CONFIG):
    files = {"model.safetensors": header_of(tensors)}
    return paramlens.Count(
        read_bytes(files | ({"config.json": json.dumps(config).encode()} if config else {}))
    )


def cited(count, key):
    step = next(step for step in count.checkpoint["bridge"] if step["key"] == key)
    return {tensor["name"]: tensor["count"] for tensor in step["tensors"]}


def module(name, *shape, bias=None):
    return {f"{name}.weight": ("F32", *shape), f"{name}.bias": ("F32", bias or shape[0])}


def gpt2():
    tensors = {"wte.weight": ("F32", 50257, 768), "wpe.weight": ("F32", 1024, 768)}
    shapes = {"attn.c_attn": (768, 2304), "attn.c_proj": (768, 768), "ln_1": (768,)}
    shapes |= {"mlp.c_fc": (768, 3072), "mlp.c_proj": (3072, 768), "ln_2": (768,)}
    for layer in range(12):
        tensors[f"h.{layer}.attn.bias"] = ("F32", 1, 1, 1024, 1024)
        for name, shape in shapes.items():
            tensors |= module(f"h.{layer}.{name}", *shape, bias=shape[-1])
    return tensors | module("ln_f", 768)


@pytest.mark.parametrize("config", [entries()["gpt2"].config, None])
def test_gpt2_stores_137_million_values_because_of_its_masks(config):
    count = counted(gpt2(), config)
    assert (count.stored, count.total, count.active) == (137_022_720, 124_439_808, 124_439_808)
    assert count.roles == paramlens.count("gpt2").roles
    assert changes(count) == {"buffers": -12_582_912}
    assert cited(count, "buffers") == {"h.*.attn.bias": 12}


def test_a_second_copy_of_a_tied_table_is_known_only_from_the_config():
    tensors = llama() | {"lm_head.weight": ("F16", VOCAB, WIDTH)}
    assert changes(counted(tensors)) == {"tied_copy": -VOCAB * WIDTH}
    assert changes(counted(tensors, CONFIG | {"tie_word_embeddings": False})) == {}
    base = counted(tensors, CONFIG | {"architectures": ["LlamaModel"]})
    assert changes(base) == {"unused_heads": -VOCAB * WIDTH}
    alone = counted(tensors, None)
    assert alone.total == TOTAL + VOCAB * WIDTH
    assert "If the model ties them" in " ".join(alone.notes)


def test_a_tied_table_may_be_stored_under_the_heads_name_alone():
    tensors = llama()
    tensors["lm_head.weight"] = tensors.pop("model.embed_tokens.weight")
    assert changes(counted(tensors)) == {}


def test_berts_pooler_and_sentence_head_are_unused_though_other_tensors_share_their_shapes():
    config = {"model_type": "bert", "architectures": ["BertForMaskedLM"], "num_hidden_layers": 0}
    tensors = module("bert.pooler.dense", 768, 768) | module("cls.seq_relationship", 2, 768)
    for table, rows in {"word": 30522, "position": 512, "token_type": 2}.items():
        tensors[f"bert.embeddings.{table}_embeddings.weight"] = ("F32", rows, 768)
    tensors |= module("bert.embeddings.LayerNorm", 768) | {"cls.predictions.bias": ("F32", 30522)}
    tensors |= module("cls.predictions.transform.dense", 768, 768)
    tensors |= module("cls.predictions.transform.LayerNorm", 768)
    count = counted(tensors, config)
    assert changes(count) == {"unused_heads": -592_130}
    assert cited(count, "unused_heads").keys() == set(list(tensors)[:4])


@pytest.mark.parametrize("stated", [{"num_nextn_predict_layers": 1}, {}])
def test_prediction_layers_are_stored_but_not_in_the_model(stated):
    tensors = llama(layers=3) | {"model.layers.2.eh_proj.weight": ("F16", WIDTH, 2 * WIDTH)}
    tensors["mtp.fc.weight"] = ("F16", 3, 5)
    assert changes(counted(tensors, CONFIG | stated)) == {"prediction_layers": -590_336 - 131_087}
    assert "721,423 parameters in multi-token" in " ".join(counted(tensors, None).notes)


def test_a_tensor_that_the_files_lack_is_named_and_not_its_twin():
    tensors = llama()
    del tensors["model.layers.1.self_attn.k_proj.weight"]
    count = counted(tensors)
    assert (count.total, changes(count)) == (TOTAL, {"absent": WIDTH * WIDTH // 2})
    assert cited(count, "absent") == {"model.layers.*.self_attn.k_proj.weight": 1}
    assert "disagree" in count.notes[0]
    assert "k_proj" in count.notes[0]


def test_a_layer_too_many_shows_once_in_every_row():
    count = counted(llama(layers=3))
    assert changes(count) == {"unexpected": -590_336}
    assert list(cited(count, "unexpected").values()) == [1] * 9


def test_another_vocabulary_is_a_disagreement_on_both_sides():
    count = counted(llama(), CONFIG | {"vocab_size": 300})
    assert changes(count) == {"unexpected": -VOCAB * WIDTH, "absent": 300 * WIDTH}
    assert cited(count, "unexpected") == {"model.embed_tokens.weight": 1}


def test_fused_tensors_do_not_hide_the_one_that_differs():
    tensors = {n: kind for n, kind in llama().items() if "up_proj" not in n and "gate_" not in n}
    tensors |= {
        f"model.layers.{n}.mlp.gate_up_proj.weight": ("F16", 2 * FFN, WIDTH) for n in (0, 1)
    }
    assert changes(counted(tensors)) == {}
    count = counted(tensors | {"model.layers.0.mlp.down_proj.bias": ("F16", WIDTH)})
    assert changes(count) == {"unexpected": -WIDTH}
    assert cited(count, "unexpected") == {"model.layers.0.mlp.down_proj.bias": 1}


def test_a_type_with_no_family_gets_a_split_and_says_what_it_does_not_know():
    tensors = llama() | {f"odd.{n}.thing": ("F16", 10, 10) for n in range(3)}
    tensors["odd.gain.weight"] = ("F16", 7)
    count = counted(tensors, {"model_type": "unheard_of"})
    assert (count.total, count.roles["other"], count.settings) == (TOTAL + 307, 300, {})
    marked = [row for row in count.as_dict()["tensors"] if len(row) > 4]
    assert marked == [
        {"name": "odd.gain.weight", "shape": [7], "count": 1, "role": "norm", "inferred": True},
        {
            "name": "odd.*.thing",
            "shape": [10, 10],
            "count": 3,
            "role": "other",
            "unclassified": True,
        },
    ]
    assert "unheard_of" in count.notes[0]
    assert "Unclassified" in count._repr_html_()


def test_ten_thousand_tensors_fold_into_a_few_rows():
    tensors = {
        f"model.layers.{layer}.mlp.experts.{expert}.{matrix}.weight": ("BF16", 16, 8)
        for layer in range(10)
        for expert in range(500)
        for matrix in ("up_proj", "down_proj")
    }
    count = counted(tensors, {"model_type": "x", "num_experts": 500, "num_experts_per_tok": 5})
    assert [tensor.count for tensor in count.tensors] == [5_000, 5_000]
    assert (count.total, count.active) == (1_280_000, 12_800)


def test_names_that_do_not_fold_keep_their_sums_in_bounded_rows():
    count = counted({f"mlp.{chr(0x4E00 + n)}": ("F16", 2, n + 1) for n in range(3000)}, None)
    assert len(count.tensors) <= 1000
    assert count.stored == count.roles["ffn"] == 3000 * 3001

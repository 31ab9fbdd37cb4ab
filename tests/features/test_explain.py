"""Published figures, each traced to the way of counting that gives it."""

import json
import random
import re
import struct

import pytest

from paramlens import ModelError
from paramlens.features.count.conventions import conventions
from paramlens.features.explain.claim import read_claim
from paramlens.features.explain.matching import explain, well_known
from paramlens.features.explain.usual import usual_counts
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.terminal.main import main
from paramlens.model.editing import edit
from paramlens.sources.locate import load
from paramlens.sources.presets import preset, presets


def model_of(source):
    name, *settings = source.split()
    return edit(preset(name), dict(setting.split("=") for setting in settings))


def found(model, number):
    return {way.key: way.value for way in explain(model, number).matches}


CHINCHILLA = "gpt2 vocab=32000 width={} layers={} heads={} head_dim={}"
FLAN_T5_SMALL = "flan-t5-base width=512 layers=8 decoder_layers=8 heads=6 head_dim=64 ffn=1024"
MOBILE_LLM = "llama-2-7b width=576 layers=30 heads=9 kv_heads=3 head_dim=64 ffn=1536"


@pytest.mark.parametrize(
    ("source", "number", "convention", "value"),
    [
        ("gpt2", "124.4 million", "total", 124_439_808),
        ("gpt2", "0.1B", "total", 124_439_808),
        ("gpt2", "117M", "gpt1_vocabulary", 116_929_536),
        ("gpt2-medium", "345M", "gpt1_vocabulary", 344_809_472),
        ("gpt2-large", "762M", "gpt1_vocabulary", 761_512_960),
        ("gpt2-xl", "1542M", "gpt1_vocabulary", 1_541_964_800),
        ("gpt2", "137M", "stored_masks", 137_022_720),
        ("gpt2", "163M", "tied_head_twice", 163_037_184),
        ("gpt2", "163,009,536", "untied_no_qkv_bias", 163_009_536),
        ("gpt2", "124,412,160", "no_qkv_bias", 124_412_160),
        ("gpt2 tied=0", "163,009,536", "no_qkv_bias", 163_009_536),
        ("gpt2", "124,337,664", "no_biases", 124_337_664),
        ("gpt2", "123.65M", "non_embedding_nanogpt", 123_653_376),
        ("gpt2", "85,056,000", "non_embedding", 85_056_000),
        ("gpt2-xl", "1,474,560,000", "twelve_l_d_squared", 1_474_560_000),
        ("gpt2", "28,320,768", "only_attention_no_qkv_bias", 28_320_768),
        ("gpt2", "38.6M", "only_role_token_embedding", 38_597_376),
        ("gpt2", "123.59M", "combined", 123_587_328),
        ("gpt2 layers=6", "124M", "unchanged", 124_439_808),
        ("gpt2", "497.8 MB", "bytes_32_bit", 497_759_232),
        ("gpt2", "474.7 MiB", "bytes_32_bit_binary", 497_759_232),
        ("gpt2", "474.7MB", "bytes_32_bit_binary", 497_759_232),
        ("gpt3-175b", "175B", "total", 174_604_259_328),
        ("pythia-70m", "18,915,328", "non_embedding", 18_915_328),
        ("llama-3-8b", "7,504,924,672", "exclude_embeddings", 7_504_924_672),
        ("llama-3.1-8b", "4.5B", "packed_in_bytes", 4_540_600_320),
        ("llama-2-70b", "78.4B", "grouped_queries_ignored", 78_371_889_152),
        ("qwen3-0.6b", "508M", "head_size_assumed", 507_965_952),
        ("gemma-2b", "524,550,144", "gemma_embedding", 524_550_144),
        ("gemma-2-27b", "1,180,237,824", "gemma_embedding", 1_180_237_824),
        ("gemma-7b", "8,538,074,112", "gemma_rows", 786_825_216 + 7_751_248_896),
        ("mixtral-8x7b", "12.9B", "active", 12_879_925_248),
        ("mixtral-8x7b", "7.24B", "experts_missed", 7_241_732_096),
        ("gpt-oss-20b", "3.6B", "active_head_only", 3_608_307_264),
        ("gpt-oss-120b", "5.13B", "active_head_only", 5_132_849_472),
        ("gpt-oss-20b", "19.12B", "only_ffn", 19_119_145_728),
        ("gpt-oss-20b", "0.64B", "only_attention", 637_203_456),
        ("gpt-oss-120b", "1.16B", "only_tables", 1_158_266_880),
        ("gpt-oss-20b", "21.5B", "mxfp4_scales", 21_511_953_984),
        ("deepseek-v3", "37B", "active_head_only", 36_625_603_584),
        ("deepseek-v3", "685B", "prediction_layers_fp8", 684_531_386_000),
        ("llama-2-7b", "6,476,005,376", "only_matrices", 6_476_005_376),
        ("llama-2-7b", "5,033,164,800", "two_ffn_matrices_no_tables", 5_033_164_800),
        ("llama-2-7b", "5.30B", "two_ffn_matrices", 5_295_575_040),
        ("gemma-2-27b", "14.6B", "packed_in_bytes_with_scales", 14_610_792_960),
        ("gemma-7b", "7B", "name", 7 * 10**9),
        ("gemma-7b", "7 billion", "name", 7 * 10**9),
        (FLAN_T5_SMALL, "76,961,152", "total", 76_961_152),
        (FLAN_T5_SMALL, "128,743,488", "encoder_twice", 128_743_488),
        (FLAN_T5_SMALL, "109,860,224", "table_in_each_stack", 109_860_224),
        ("t5-small", "93,405,696", "table_in_one_stack", 93_405_696),
        ("gpt2", "474.7 mebibytes", "bytes_32_bit_binary", 497_759_232),
        ("bert-base", "109,482,240", "base_model", 109_482_240),
        (MOBILE_LLM, "124,635,456", "exclude_embeddings", 124_635_456),
        (CHINCHILLA.format(512, 8, 8, 64), "44M", "chinchilla", 43_697_152),
        (CHINCHILLA.format(2048, 28, 16, 128), "1,593M", "chinchilla", 1_592_954_880),
        (CHINCHILLA.format(4608, 47, 32, 128), "12,569M", "chinchilla", 12_569_350_144),
    ],
)
def test_the_first_match(source, number, convention, value):
    assert next(iter(found(model_of(source), number).items())) == (convention, value)


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("~124M params", 124_000_000, 10**6),
        ("124,4 Million", 124_400_000, 10**5),
        ("1,542M", 1_542_000_000, 10**6),
        ("1.542B", 1_542_000_000, 10**6),
        ("175.0B", 175 * 10**9, 10**8),
        ("1.5bn", 1_500_000_000, 10**8),
        ("1.24e8", 124_000_000, 10**6),
        ("124 439 808", 124_439_808, 1),
        ("124.439.808", 124_439_808, 1),
        ("100,000,000", 10**8, 10**6),
        ("7-billion-parameter", 7 * 10**9, 10**9),
    ],
)
def test_a_number_has_its_own_precision(text, value, unit):
    assert read_claim(text)[1:3] == (value, unit)


@pytest.mark.parametrize("text", ["", "many", "-5M", "0", "8x7B", "1.5", "1e999999", "9" * 5000])
def test_what_is_no_count_is_refused(text):
    with pytest.raises(ModelError, match="such as 137M"):
        read_claim(text)


def test_rules_stay_with_the_models_that_they_suit():
    assert not found(preset("gpt3-125m"), "117,715,968")  # With GPT-1's vocabulary.
    assert not found(preset("llama-3-8b"), "10,177,744,896")  # With a mask in each layer.
    assert not found(preset("gpt2"), "124,439,809")


def test_few_numbers_are_explained_by_chance():
    draw, model = random.Random(0), preset("gpt2")
    hits = [found(model, f"{draw.uniform(60, 250):.{n}f}M") for n in (0, 1, 2) for _ in range(70)]
    assert sum(map(bool, hits)) < len(hits) / 20


def test_presets_offer_numbers_that_they_explain():
    assert list(well_known(preset("gpt2"))) == ["117M", "124M", "137M", "163M"]
    for model in list(presets().values())[::3]:
        for number, way in well_known(model).items():
            assert found(model, number)[way.key] == way.value
        worked = {way.key: way.value for way in usual_counts(model)}
        for listed in conventions(model):
            assert worked.get(listed.key, worked["total"]) == listed.value


def test_a_checkpoint_is_explained_by_what_it_really_stores(tmp_path):
    shapes = {"wte.weight": [50, 8], "h.0.mlp.c_fc.weight": [8, 32], "h.0.attn.bias": [1, 1, 9, 9]}
    header, end = {}, 0
    for name, shape in shapes.items():
        start, end = end, end + 4 * shape[-1] * shape[-2]
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(header).encode()
    file = tmp_path / "model.safetensors"
    file.write_bytes(struct.pack("<Q", len(text)) + text + bytes(end))
    model = load(str(file))
    assert found(model, "656") == {"total": 656}
    assert found(model, "737") == {"stored": 737}
    assert found(model, "1,056") == {"tied_head_twice": 1056}
    assert "file_bytes" in found(model, f"{file.stat().st_size} bytes")
    size = file.stat().st_size
    for number in (f"{size:,}", f"{size / 1000:.2f} kilobytes"):
        assert found(model, number) == {"file_bytes": size}
    assert found(model, f"{size / 1024:.2f}K") == {"file_bytes_binary": size}
    assert found(model, "2,948 bytes") == {"tensor_bytes": 2948}


def test_nothing_far_is_offered_as_the_nearest(capsys):
    assert main(["explain", "gpt2", "900M", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["nearest"] is None
    assert main(["explain", "gpt2", "900M"]) == 0
    body = draw_panel(preset("gpt2"), Options("explain", {"number": "900M"}))["body"]
    for answer in (capsys.readouterr().out, body):
        assert "124,439,808" in answer
        assert not re.search("nearest|Used by", answer)


def test_only_a_size_is_read_from_a_name():
    model = load({"model_type": "llama", "_name_or_path": "org/Long-8B-1M-3T"})
    assert [n for n in ("8B", "1M", "3T", "9B") if "name" in found(model, n)] == ["8B"]
    assert "name" not in found(preset("mixtral-8x7b"), "7B")


def test_the_command(capsys):
    assert main(["explain", "gpt2", "117", "million", "--json"]) == 0
    (match,) = json.loads(capsys.readouterr().out)["matches"]
    assert match["inference"]
    assert sum(step["amount"] for step in match["steps"]) == match["value"] == 116_929_536
    assert main(["explain", "gpt2", "140M", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["matches"], answer["nearest"]["value"]) == ([], 137_022_720)
    assert main(["explain", "gpt3-175b", "175.0B"]) == 0
    assert re.search(r"None of .* the total, 174,604,259,328", capsys.readouterr().out, re.S)
    assert main(["explain", "gpt-oss-20b", "20B"]) == 0
    assert capsys.readouterr().out.startswith("20B is the size in its name")
    assert main(["explain", "gpt2", "lots"]) == 2


def test_the_panel_shows_the_arithmetic_and_refuses_text():
    body = draw_panel(preset("gpt2"), Options("explain", {"number": "137M"}))["body"]
    assert "12 × 1,024 × 1,024" in body
    assert "+12,582,912" in body
    refused = draw_panel(preset("gpt2"), Options("explain", {"number": '"><img>'}))
    assert "<img>" not in refused["controls"]
    assert "such as 137M" in refused["problem"]

"""Published figures, under the convention that each publisher used."""

import pytest

import paramlens
from tests.reference import meta_model
from tests.reference.record import RECORDED, read_lines


@pytest.mark.parametrize(
    ("size", "non_embedding", "total"),
    [
        ("14m", 1_189_888, 14_067_712),
        ("31m", 4_739_072, 30_494_720),
        ("70m", 18_915_328, 70_426_624),
        ("160m", 85_056_000, 162_322_944),
        ("410m", 302_311_424, 405_334_016),
        ("1b", 805_736_448, 1_011_781_632),
        ("1.4b", 1_208_602_624, 1_414_647_808),
        ("2.8b", 2_517_652_480, 2_775_208_960),
        ("6.9b", 6_444_163_072, 6_857_302_016),
        ("12b", 11_327_027_200, 11_846_072_320),
    ],
)
def test_pythia(size, non_embedding, total):
    count = paramlens.count(f"pythia-{size}")
    assert (count.conventions["non_embedding"], count.total) == (non_embedding, total)


@pytest.mark.parametrize(
    ("size", "embedding", "non_embedding", "total"),
    [
        ("2b", 524_550_144, 1_981_884_416, 2_506_172_416),
        ("7b", 786_825_216, 7_751_248_896, 8_537_680_896),
        ("2-2b", 590_118_912, 2_024_517_888, 2_614_341_888),
        ("2-9b", 917_962_752, 8_324_201_984, 9_241_705_984),
        ("2-27b", 1_180_237_824, 26_047_480_320, 27_227_128_320),
    ],
)
def test_gemma(size, embedding, non_embedding, total):
    count = paramlens.count(f"gemma-{size}")
    assert (count.conventions["non_embedding"], count.total) == (non_embedding, total)
    # The reports count 256,128 rows, where the released table has 256,000.
    assert paramlens.count(f"gemma-{size}", vocab=256_128).roles["token_embedding"] == embedding


@pytest.mark.parametrize(
    ("name", "total", "both_tables", "head_only"),
    [
        ("mixtral-8x7b", 46_702_792_704, 12_879_925_248, 12_748_853_248),
        ("gpt-oss-120b", 116_829_156_672, 5_711_982_912, 5_132_849_472),
        ("gpt-oss-20b", 20_914_757_184, 4_187_440_704, 3_608_307_264),
        ("deepseek-v3", 671_026_404_352, 37_552_282_624, 36_625_603_584),
    ],
)
def test_mixtures(name, total, both_tables, head_only):
    count = paramlens.count(name)
    assert (count.total, count.active) == (total, both_tables)
    assert count.conventions["active"] == both_tables
    assert count.conventions["active_head_only"] == head_only


def test_nanogpt_kaplan_and_transformers():
    assert paramlens.count("gpt2").conventions == {
        "non_embedding": 85_056_000,
        "non_embedding_nanogpt": 123_653_376,
        "exclude_embeddings": 85_056_000,
    }
    assert paramlens.count("llama-3-8b").conventions["exclude_embeddings"] == 7_504_924_672


def decoder(model_type, vocab, width, layers, heads, kv_heads, ffn, **others):
    return {
        "model_type": model_type,
        "vocab_size": vocab,
        "hidden_size": width,
        "num_hidden_layers": layers,
        "num_attention_heads": heads,
        "num_key_value_heads": kv_heads,
        "intermediate_size": ffn,
        **others,
    }


TIED = {"tie_word_embeddings": True}
FOUR_BIT = {"quantization_config": {"quant_method": "bitsandbytes", "load_in_4bit": True}}


@pytest.mark.parametrize(
    ("config", "total"),
    [
        (decoder("llama", 32000, 288, 6, 6, 6, 768, **TIED), 15_191_712),
        (decoder("llama", 32000, 8192, 80, 64, 8, 28672), 68_976_648_192),
        (decoder("llama", 128256, 4096, 32, 32, 8, 14336), 8_030_261_248),
        (decoder("llama", 128256, 4096, 32, 32, 8, 14336, **FOUR_BIT), 8_030_261_248),
        (decoder("qwen3", 151936, 1024, 28, 16, 8, 3072, head_dim=128, **TIED), 596_049_920),
        (decoder("mixtral", 32000, 4096, 32, 32, 8, 14336, num_local_experts=8), 46_702_792_704),
        (decoder("llama", 32000, 576, 30, 9, 3, 1536, **TIED), 124_635_456),
        (decoder("llama", 32000, 576, 30, 9, 3, 1536), 143_067_456),
    ],
)
def test_inputs_that_other_tools_get_wrong(config, total):
    assert paramlens.count(config).total == total


KEEP_A_TABLE = (
    "doge",
    "mistral_large4_text",
    "xlm-roberta",
    "camembert",
    "jina_embeddings_v3",
    "cpmant",
)


@pytest.mark.full
@pytest.mark.parametrize("file", sorted(RECORDED.iterdir()), ids=lambda file: file.stem)
def test_exclude_embeddings_is_what_transformers_says(file):
    for config in (case["config"] for case in read_lines(file)):
        count = paramlens.count(config)
        if "exclude_embeddings" not in count.conventions:
            assert count.roles["tower"] or file.stem in KEEP_A_TABLE
        else:
            reference = meta_model.build(config).num_parameters(exclude_embeddings=True)
            assert count.conventions["exclude_embeddings"] == reference, config

"""Each preset against transformers on the meta device, and against its publisher's figure."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import paramlens
from paramlens.sources import presets
from tests.reference import differential

# transformers' total; its active count, for a mixture of experts; and the size in the model's
# name or, where the name gives none, in its paper or card.
COUNTS = {
    "gpt2": (124_439_808, None, "124M"),
    "gpt2-medium": (354_823_168, None, "355M"),
    "gpt2-large": (774_030_080, None, "774M"),
    "gpt2-xl": (1_557_611_200, None, "1.5B"),
    "gpt3-125m": (125_226_240, None, "125M"),
    "gpt3-1.3b": (1_315_723_264, None, "1.3B"),
    "gpt3-6.7b": (6_658_404_352, None, "6.7B"),
    "gpt3-175b": (174_604_259_328, None, "175B"),
    "gpt-oss-20b": (20_914_757_184, 4_187_440_704, "20B"),
    "gpt-oss-120b": (116_829_156_672, 5_711_982_912, "120B"),
    "whisper-tiny": (37_760_640, None, "39M"),
    "whisper-large-v3": (1_543_490_560, None, "1550M"),
    "bert-base": (109_514_298, None, "110M"),
    "bert-large": (335_174_458, None, "340M"),
    "t5-small": (60_506_624, None, "60M"),
    "t5-11b": (11_307_321_344, None, "11B"),
    "flan-t5-base": (247_577_856, None, "250M"),
    "vit-base": (86_567_656, None, "86M"),
    "gemma-2b": (2_506_172_416, None, "2B"),
    "gemma-7b": (8_537_680_896, None, "7B"),
    "gemma-2-2b": (2_614_341_888, None, "2B"),
    "gemma-2-9b": (9_241_705_984, None, "9B"),
    "gemma-2-27b": (27_227_128_320, None, "27B"),
    "gemma-3-270m": (268_098_176, None, "270M"),
    "gemma-3-1b": (999_885_952, None, "1B"),
    "gemma-3-4b": (4_300_079_472, None, "4B"),
    "gemma-3-12b": (12_187_325_040, None, "12B"),
    "gemma-3-27b": (27_432_406_640, None, "27B"),
    "gemma-4-e2b": (5_104_297_504, None, "2B"),
    "gemma-4-e4b": (7_941_100_832, None, "4B"),
    "gemma-4-12b": (11_959_730_176, None, "12B"),
    "gemma-4-26b-a4b": (25_805_933_872, 4_395_322_672, "26B"),
    "gemma-4-31b": (31_273_086_512, None, "31B"),
    "gpt-j-6b": (6_050_882_784, None, "6B"),
    "pythia-14m": (14_067_712, None, "14M"),
    "pythia-31m": (30_494_720, None, "31M"),
    "pythia-70m": (70_426_624, None, "70M"),
    "pythia-160m": (162_322_944, None, "160M"),
    "pythia-410m": (405_334_016, None, "410M"),
    "pythia-1b": (1_011_781_632, None, "1B"),
    "pythia-1.4b": (1_414_647_808, None, "1.4B"),
    "pythia-2.8b": (2_775_208_960, None, "2.8B"),
    "pythia-6.9b": (6_857_302_016, None, "6.9B"),
    "pythia-12b": (11_846_072_320, None, "12B"),
    "roberta-base": (124_697_433, None, "125M"),
    "opt-125m": (125_239_296, None, "125M"),
    "llama-2-7b": (6_738_415_616, None, "7B"),
    "llama-2-13b": (13_015_864_320, None, "13B"),
    "llama-2-70b": (68_976_648_192, None, "70B"),
    "llama-3-8b": (8_030_261_248, None, "8B"),
    "llama-3-70b": (70_553_706_496, None, "70B"),
    "llama-3.1-8b": (8_030_261_248, None, "8B"),
    "llama-3.1-70b": (70_553_706_496, None, "70B"),
    "llama-3.1-405b": (405_853_388_800, None, "405B"),
    "llama-3.2-1b": (1_235_814_400, None, "1B"),
    "llama-3.2-3b": (3_212_749_824, None, "3B"),
    "llama-3.3-70b": (70_553_706_496, None, "70B"),
    "llama-4-scout": (108_641_793_536, 18_044_827_136, "109B"),
    "llama-4-maverick": (401_583_781_376, 18_056_623_616, "400B"),
    "qwen2.5-0.5b": (494_032_768, None, "0.5B"),
    "qwen2.5-1.5b": (1_543_714_304, None, "1.5B"),
    "qwen2.5-3b": (3_085_938_688, None, "3B"),
    "qwen2.5-7b": (7_615_616_512, None, "7B"),
    "qwen2.5-14b": (14_770_033_664, None, "14B"),
    "qwen2.5-32b": (32_763_876_352, None, "32B"),
    "qwen2.5-72b": (72_706_203_648, None, "72B"),
    "qwen3-0.6b": (596_049_920, None, "0.6B"),
    "qwen3-1.7b": (1_720_574_976, None, "1.7B"),
    "qwen3-4b": (4_022_468_096, None, "4B"),
    "qwen3-8b": (8_190_735_360, None, "8B"),
    "qwen3-14b": (14_768_307_200, None, "14B"),
    "qwen3-30b-a3b": (30_532_122_624, 3_353_032_704, "30B"),
    "qwen3-32b": (32_762_123_264, None, "32B"),
    "qwen3-235b-a22b": (235_093_634_560, 22_190_763_520, "235B"),
    "qwen3-coder-480b-a35b": (480_154_875_392, 35_474_765_312, "480B"),
    "qwen3-next-80b-a3b": (79_674_391_296, 3_874_929_408, "80B"),
    "qwen3-vl-8b": (8_767_123_696, None, "8B"),
    "qwen3-vl-32b": (33_357_390_064, None, "32B"),
    "qwen3.5-0.8b": (852_985_920, None, "0.8B"),
    "qwen3.5-4b": (4_539_265_536, None, "4B"),
    "qwen3.5-9b": (9_409_813_744, None, "9B"),
    "qwen3.5-27b": (27_356_728_560, None, "27B"),
    "qwen3.5-35b-a3b": (35_107_181_936, 3_901_560_176, "35B"),
    "qwen3.5-122b-a10b": (122_562_817_776, 10_222_579_440, "122B"),
    "qwen3.5-397b-a17b": (396_802_360_816, 17_805_051_376, "397B"),
    "qwen3.6-27b": (27_356_728_560, None, "27B"),
    "qwen3.6-35b-a3b": (35_107_181_936, 3_901_560_176, "35B"),
    "qwen3.8-2.4t-a95b": (2_419_804_697_984, 95_287_866_752, "2.4T"),
    "qwen3.8-flash-next": (177_392_830_576, 58_956_171_376, "125B"),
    "mistral-7b": (7_241_732_096, None, "7B"),
    "mistral-nemo": (12_247_782_400, None, "12B"),
    "mixtral-8x7b": (46_702_792_704, 12_879_925_248, "46.7B"),
    "mixtral-8x22b": (140_620_634_112, 39_152_031_744, "141B"),
    "mistral-small-3.1": (24_011_361_280, None, "24B"),
    "mistral-small-4": (119_401_298_944, 7_061_060_608, "119B"),
    "deepseek-v2-lite": (15_706_484_224, 2_661_150_208, "15.7B"),
    "deepseek-v2": (235_741_434_880, 21_375_800_320, "236B"),
    "deepseek-v3": (671_026_404_352, 37_552_282_624, "671B"),
    "deepseek-r1": (671_026_404_352, 37_552_282_624, "671B"),
    "deepseek-v3.2": (671_877_929_216, 38_403_807_488, "671B"),
    "deepseek-v4-flash": (284_332_230_231, 13_799_622_231, "284B"),
    "deepseek-v4-pro": (1_572_997_179_491, 49_779_058_787, "1.6T"),
    "kimi-k2": (1_026_408_209_408, 32_861_477_888, "1T"),
    "kimi-k2.5": (1_026_879_353_328, 33_332_621_808, "1T"),
    "kimi-k2.6": (1_026_879_353_328, 33_332_621_808, "1T"),
    "kimi-linear": (49_122_675_072, 3_484_453_248, "48B"),
    "glm-4.5": (352_797_814_784, 33_632_251_904, "355B"),
    "glm-4.7-flash": (29_943_390_976, 3_896_763_136, "30B"),
    "glm-5": (743_911_199_232, 41_784_709_632, "744B"),
    "glm-5.1": (743_911_199_232, 41_784_709_632, "744B"),
    "glm-5.2": (743_377_000_704, 41_250_511_104, "744B"),
    "phi-2": (2_779_683_840, None, "2.7B"),
    "phi-3-mini": (3_821_079_552, None, "3.8B"),
    "phi-4-mini": (3_836_021_760, None, "3.8B"),
    "phi-4": (14_659_507_200, None, "14B"),
    "nemotron-3-nano": (31_577_937_344, 3_580_073_408, "30B"),
    "nemotron-3-super": (120_668_687_360, 12_770_216_960, "120B"),
    "nemotron-3-ultra": (549_308_968_960, 56_058_818_560, "550B"),
    "nemotron-3.5-lightning": (31_577_937_344, 3_580_073_408, "30B"),
    "olmo-3-7b": (7_298_011_136, None, "7B"),
    "olmo-3.1-32b": (32_233_522_176, None, "32B"),
    "olmo-hybrid-7b": (7_430_870_688, None, "7B"),
    "smollm2-135m": (134_515_008, None, "135M"),
    "smollm2-360m": (361_821_120, None, "360M"),
    "smollm3-3b": (3_075_098_624, None, "3B"),
    "bloom-176b": (176_247_271_424, None, "176B"),
    "falcon-40b": (41_303_293_952, None, "40B"),
    "mamba-2.8b": (2_768_345_600, None, "2.8B"),
    "minimax-m2": (228_689_748_992, 11_030_537_216, "230B"),
    "minimax-m2.5": (228_689_748_992, 11_030_537_216, "230B"),
    "minimax-m3": (427_040_132_864, 26_828_033_792, "428B"),
    "lfm2-1.2b": (1_170_340_608, None, "1.2B"),
    "lfm3-1.7b": (1_728_801_536, None, "1.7B"),
    "mimo-v2-flash": (308_778_768_832, 15_445_924_288, "309B"),
    "nanochat-d20": (560_988_160, None, "561M"),
    "nanochat-d32": (1_879_048_192, None, "1.9B"),
    "tinystories-1m": (3_745_984, None, "1M"),
    "tinystories-8m": (19_702_528, None, "8M"),
    "tinystories-33m": (68_514_048, None, "33M"),
    "tinyllama-1.1b": (1_100_048_384, None, "1.1B"),
}
UNITS = {"M": 1e6, "B": 1e9, "T": 1e12}
GALLERY = Path(presets.__file__).with_name("gallery")

each_preset = pytest.mark.parametrize("name", COUNTS)


def test_the_table_covers_a_gallery_of_at_least_130():
    assert set(COUNTS) == set(presets.entries())
    assert len(COUNTS) >= 130


def test_every_file_is_listed_and_no_preset_hides_another():
    files = list(GALLERY.glob("*.json"))
    assert sorted(presets.FILES) == sorted(file.stem for file in files)
    # As pairs, because a dictionary would drop a name that one file repeats.
    found = [json.loads(file.read_bytes(), object_pairs_hook=list) for file in files]
    assert sum(map(len, found)) == len(presets.entries())


@each_preset
def test_a_preset_counts_exactly_by_name_and_by_title(name):
    total, active, _ = COUNTS[name]
    count = paramlens.count(name)
    assert (count.total, count.active) == (total, active or total)
    assert presets.preset(presets.entries()[name].title) is presets.preset(name)


@each_preset
def test_a_total_is_near_the_published_figure_or_a_note_says_why(name):
    total, _, figure = COUNTS[name]
    published = float(figure[:-1]) * UNITS[figure[-1]]
    assert total == pytest.approx(published, rel=0.05) or presets.entries()[name].note


@each_preset
def test_a_preset_has_a_plain_name_a_date_and_a_source(name):
    entry = presets.entries()[name]
    assert re.fullmatch(r"[a-z0-9]+([.-][a-z0-9]+)*", name)
    assert re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", entry.released)
    assert "2018-01" <= entry.released <= f"{datetime.now(UTC):%Y-%m}"
    assert re.fullmatch(r"https://[a-z.]+/[\w./-]+", entry.source)
    assert entry.publisher


def test_each_preset_is_one_size_of_one_publishers_series():
    entries = presets.entries().values()
    assert all(entry.series and 0 < len(entry.size) <= 10 for entry in entries)
    assert len({(entry.series, entry.size) for entry in entries}) == len(entries)
    assert len({(e.series, e.publisher) for e in entries}) == len({e.series for e in entries})


@each_preset
def test_a_preset_leaves_nothing_to_defaults(name):
    assert not [note for note in paramlens.count(name).notes if "Missing keys" in note]


@pytest.mark.parametrize("name", ["deepseek-v3", "glm-4.7-flash", "minimax-m3"])
def test_a_preset_whose_checkpoint_stores_prediction_layers_says_they_are_left_out(name):
    assert any("Multi-token-prediction" in note for note in paramlens.count(name).notes)


@pytest.mark.full
@each_preset
def test_a_preset_has_the_roles_that_transformers_builds(name):
    config = presets.entries()[name].config
    assert differential.ours(config) == differential.theirs(config)

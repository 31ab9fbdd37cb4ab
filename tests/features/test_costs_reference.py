"""The cache and the FLOPs against small models of every type, as they ran in torch."""

from collections import Counter

import pytest

from paramlens.features.costs.estimate import Costs, Usage
from paramlens.sources.configs import from_config
from paramlens.sources.presets import entries

from ..reference import real_costs
from ..reference.record import read_lines
from ..reference.small_configs import CONTEXT, masked_configs, small_configs

SMALL, MASKED = small_configs(), masked_configs()
RECORDED = {
    row.pop("case"): row for path in real_costs.RECORDINGS.iterdir() for row in read_lines(path)
}


def ours(config, precision="fp32", **settings):
    usage = Usage(CONTEXT, real_costs.BATCH, precision, precision)
    return Costs(from_config(config).replace(settings), usage)


def check(config, real):
    costs = ours(config)
    running = costs.running
    if config["model_type"] == "gpt_neo":
        # transformers keeps and scores every token here, and then masks those outside the window.
        running = running._replace(attention=[a._replace(window=0) for a in running.attention])
    matrices = {role: flops for role, flops in running.matrices.items() if flops}
    if config["model_type"].startswith("llama4"):
        # transformers runs every expert of Llama 4, and zeroes those that were not chosen.
        chosen, experts = costs.model.inventory.routing
        matrices["experts"] = matrices["experts"] * experts // chosen
    if config["model_type"] == "zamba":
        # These two run as batched products, which the measurement cannot tell from the scan's.
        batched = ("selection.weight", "step.weight")
        tensors = costs.model.inventory.tensors
        matrices["state_space"] -= sum(2 * t.total for t in tensors if t.name.endswith(batched))
    assert matrices == real["matrices"]
    assert running.scores(CONTEXT) == real["scores"]
    if config["model_type"] == "openai-gpt":
        # transformers keeps no cache for it. GPT-2's small model has the same attention.
        real = RECORDED["gpt2"]
    # Between steps, a full window is one token short.
    assert running.cache_bytes(costs.usage) == real["cache"] + real["windows"]


def entries_seen(config):
    attention = (a for a in ours(config).running.attention if a.kind != "indexer")
    return sum(a.flops(CONTEXT) // (2 * a.macs_per_entry) for a in attention)


@pytest.mark.parametrize("name", SMALL)
def test_as_recorded(name):
    check(SMALL[name], RECORDED[name])


@pytest.mark.parametrize("name", MASKED)
def test_masks_as_recorded(name):
    assert entries_seen(MASKED[name]) == RECORDED[name]["seen"]


@pytest.mark.full
@pytest.mark.parametrize("name", SMALL)
def test_in_torch(name):
    check(SMALL[name], real_costs.measure(SMALL[name]))


@pytest.mark.full
@pytest.mark.parametrize("name", MASKED)
def test_masks_in_torch(name):
    assert entries_seen(MASKED[name]) == real_costs.entries_seen(MASKED[name])


@pytest.mark.full
@pytest.mark.parametrize("name", ["llama", "mamba", "mamba2", "qwen3_next", "lfm2", "deepseek_v32"])
def test_a_16_bit_cache_in_torch(name):
    assert ours(SMALL[name], "bf16").cache == real_costs.half_precision_cache(SMALL[name])


@pytest.mark.full
def test_windows_at_full_size_and_by_default():
    switched_on = {"use_sliding_window": True, "num_hidden_layers": 90}
    configs = [
        e.config for e in entries().values() if e.config["model_type"] not in ("vit", "gpt_neo")
    ]
    # Some have no usable defaults, and Dory's cache gains layers for its loops as it runs.
    left_out = ("deepseek_v2", "dory", "dots1", "exaone", "gpt_neo", "qwen3_omni_moe", "qwen4_exp")
    for config in SMALL.values():
        named = {key: config[key] for key in ("model_type", "architectures") if key in config}
        if named["model_type"] not in left_out:
            configs += [named, named | switched_on] if "qwen" in named["model_type"] else [named]
    wrong = []
    for config in configs:
        windows = Counter()
        if not ours(config).cache:  # An encoder has none, and some types' costs are withheld.
            continue
        for layers in ours(config).running.attention:
            windows[layers.window] += (
                layers.layers if layers.window and layers.kv_values_per_entry else 0
            )
        if +windows != (real := real_costs.cached_windows(config)):
            wrong.append((config["model_type"], +windows, real))
    assert not wrong


@pytest.mark.parametrize(
    "name",
    ["cohere2", "gemma2", "gemma3", "gpt_oss", "llama4_text", "mimo_v2_flash", "mistral",
     "muse_glimmer", "olmo3", "qwen2", "qwen2_moe", "qwen3_next", "smollm3"],
)  # fmt: skip
def test_editing_the_depth_follows_the_types_own_rule(name):
    config = SMALL[name]
    nested = "text_config" in config
    shallow = config.get("text_config", config) | {"num_hidden_layers": 2}
    edited = ours(config | {"text_config": shallow} if nested else shallow, layers=7)
    assert edited.cache == RECORDED[name]["cache"] + RECORDED[name]["windows"]

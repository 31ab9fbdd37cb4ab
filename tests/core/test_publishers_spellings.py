"""Keys and class names that publishers use, though transformers saves others."""

import pytest

from paramlens import ModelError
from paramlens.features.costs.estimate import Costs, read_usage
from paramlens.sources.configs import from_config

SPARSE = [0, 0, 0] + [1] * 57


@pytest.mark.parametrize(
    ("model_type", "published", "saved"),
    [
        (
            "sarvam_mla",
            {"architectures": ["SarvamMLAForCausalLM"], "head_dim": 576, "q_head_dim": 192},
            {},
        ),
        (
            "sarvam_moe",
            {"architectures": ["SarvamMoEForCausalLM"], "num_experts": 32, "use_bias": False},
            {"n_routed_experts": 32},
        ),
        ("param2moe", {"architectures": ["Param2MoEForCausalLM"]}, {}),
        ("doge", {"num_experts": 64, "num_experts_per_tok": 2, "is_moe": False}, {}),
        (
            "hunyuan_v1_moe",
            {"num_experts": 64, "moe_topk": [8] * 32, "attention_head_dim": 128},
            {"num_experts": 64, "moe_topk": 8},
        ),
        (
            "minimax_m3_vl_text",
            {
                "moe_layer_freq": SPARSE,
                "sparse_attention_config": {"sparse_attention_freq": SPARSE},
            },
            {
                "mlp_layer_types": ["dense"] * 3 + ["sparse"] * 57,
                "layer_types": ["full_attention"] * 3 + ["indexed_attention"] * 57,
            },
        ),
    ],
)
def test_they_count_the_same_and_raise_no_warning(model_type, published, saved):
    one, other = (from_config({"model_type": model_type, **keys}) for keys in (published, saved))
    assert one.inventory.roles == other.inventory.roles
    assert one.inventory.active == other.inventory.active
    assert not one.blueprint.warnings


@pytest.mark.parametrize(
    ("model_type", "key", "value"),
    [
        ("zaya", "ffn_hidden_size", 4096),
        ("hunyuan_v1_moe", "use_cla", True),
        ("hunyuan_v1_moe", "moe_topk", [1, 2] * 16),
        ("longcat_flash", "qk_head_dim", 100),
        ("mistral_large4_text", "partial_rotary_factor", 0.5),
    ],
)
def test_what_we_do_not_model_is_refused_by_name(model_type, key, value):
    with pytest.raises(ModelError, match=key):
        from_config({"model_type": model_type, key: value})


def test_two_aliases_that_disagree_are_refused():
    with pytest.raises(ModelError, match="num_experts must agree with num_local_experts"):
        from_config({"model_type": "param2moe", "num_local_experts": 8, "num_experts": 16})


def test_a_cache_that_loops_share_is_withheld():
    model = from_config({"model_type": "dory", "recurrent_kv_cache_mode": "last_loop"})
    assert "recurrent_kv_cache_mode" in Costs(model, read_usage(model)).withheld

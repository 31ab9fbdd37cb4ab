"""More hybrids, and models with no attention at all."""

from ..draws import row
from . import hybrids
from .hybrids import KINDS, _hybrid, _mixer, _mixer_heads, sometimes

row("falcon_mamba", small={"num_key_value_heads": None, "intermediate_size": None})(hybrids.mamba)
NO_ATTENTION = dict.fromkeys(("num_attention_heads", "num_key_value_heads", "head_dim"))
CONV, FULL, SLIDING = "conv", "full_attention", "sliding_attention"


def _lfm(d, kinds):
    return _hybrid(d, kinds) | d.flags("conv_bias") | {"conv_L_cache": d.size(1, 6)}


@row("lfm2_moe", small={"layer_types": [CONV, CONV, FULL, CONV, CONV, FULL, CONV]})
def lfm2_moe(d):
    return {
        **_lfm(d, [CONV, FULL]),
        **d.experts(),
        **d.flags("use_expert_bias"),
        "moe_intermediate_size": d.size(8, 900),
        "num_dense_layers": d.size(0, 3),
        **sometimes(d, **d.flags("tie_embedding")),
    }


@row("lfm3")
def lfm3(d):
    return _lfm(d, [CONV, FULL, SLIDING]) | d.flags("use_sandwich_norm", "use_attention_gate")


QWEN4 = {
    "hc_count": 3,
    "hc_lowrank": 10,
    "indexer_n_heads": 3,
    "indexer_kv_heads": 1,
    "indexer_head_dim": 16,
    "indexer_budget": 32,
    "indexer_compress_ratio": 4,
    "rope_parameters": {"rope_type": "default", "rope_theta": 1e4, "partial_rotary_factor": 0.5},
}
NGRAMS = {"ple_layer_ids": [2, 5], "ngram_vocab_size_base": 30, "eos_token_id": 1}


@row("qwen4_text", small=QWEN4)
def qwen4_text(d):
    config = hybrids.qwen3_5_text(d)
    kinds = d.choices([*KINDS[:2], "indexed_attention"], k=config["num_hidden_layers"])
    return config | {
        "layer_types": d.maybe(kinds),
        "hc_count": d.size(2, 5),
        "hc_lowrank": d.size(),
        "indexer_n_heads": d.size(1, 8),
        "indexer_kv_heads": 1,
        "indexer_head_dim": d.size(256, 300),
        "indexer_budget": d.size(step=4),
        "indexer_compress_ratio": d.choice([2, 4]),
    }


@row("qwen4_moe_text", "qwen4_exp_text", small=QWEN4 | NGRAMS)
def qwen4_moe_text(d):
    config = qwen4_text(d)
    kinds = config["layer_types"] or []
    linear = [n + 1 for n, kind in enumerate(kinds) if kind == "linear_attention"]
    return {
        **config,
        **d.experts(),
        "moe_intermediate_size": d.size(8, 900),
        "shared_expert_intermediate_size": d.size(8, 900),
        "ple_layer_ids": d.maybe(linear[:3]),
        "ple_embed_dim": d.maybe(d.size(1, 9, step=16)),
        "ple_conv_kernel_size": d.size(2, 6),
        "ngram_size": d.size(2, 3),
        "heads_per_ngram": d.choice([1, 2, 4]),
        "ngram_vocab_size_base": d.size(1, 5000),
        "make_ngram_vocab_size_divisible_by": d.size(1, 200),
        "eos_token_id": 1,
    }


def _delta_attention(d):
    config = _hybrid(d)
    kinds = d.choices(["dense", "sparse"], k=config["num_hidden_layers"])
    return {
        **config,
        **d.experts("num_local_experts"),
        "num_key_value_heads": config["num_attention_heads"],
        "q_lora_rank": d.maybe(d.size()),
        "kv_lora_rank": d.size(),
        "qk_nope_head_dim": d.size(),
        "qk_rope_head_dim": d.size(1, 32, step=2),
        "v_head_dim": d.size(),
        "moe_intermediate_size": d.size(8, 900),
        "n_shared_experts": d.size(0, 3),
        "first_k_dense_replace": d.size(0, 3),
        **sometimes(
            d,
            mlp_layer_types=kinds,
            num_experts=d.size(8, 40),
            num_experts_per_token=d.size(1, 8),
            num_shared_experts=d.size(0, 3),
            linear_head_dim=d.size(),
            linear_num_heads=d.size(),
            linear_conv_kernel_dim=d.size(1, 6),
        ),
    }


DELTA = {"num_key_value_heads": 4, "head_dim": None, "linear_head_dim": 10, "linear_num_heads": 3}


@row("kimi_linear", small=DELTA)
def kimi_linear(d):
    config = _delta_attention(d)
    numbers = range(1, config["num_hidden_layers"] + 1)
    full = [n for n in numbers if d.random() < 0.4]
    nested = {
        "full_attn_layers": full,
        "kda_layers": [n for n in numbers if n not in full],
        "head_dim": d.size(),
        "num_heads": d.size(),
        "short_conv_kernel_size": d.size(1, 6),
    }
    return config | d.choice([{}, {"linear_attn_config": nested, "layer_types": None}])


@row("bailing_hybrid", small={"num_key_value_heads": 4, "layer_group_size": 3})
def bailing_hybrid(d):
    own = {"layer_group_size": d.size(1, 4), "short_conv_kernel_size": d.size(1, 6)}
    return _delta_attention(d) | own


@row("olmo_hybrid")
def olmo_hybrid(d):
    config = hybrids.qwen3_5_text(d)
    sizes = [key for key in config if key.startswith("linear_") and "head" in key]
    return config | {key: d.maybe(config[key]) for key in sizes}


@row("minimax", small={"sliding_window": None, "block_size": 8})
def minimax(d):
    return _hybrid(d) | d.experts("num_local_experts") | sometimes(d, num_experts=d.size(8, 40))


@row("bamba", small={"attn_layer_indices": [2, 5]})
def bamba(d):
    config = d.decoder() | _mixer(d)
    config["attn_layer_indices"] = d.maybe(d.sample(range(8), d.size(0, 4)))
    return config | _mixer_heads(d, config["mamba_expand"] * config["hidden_size"])


def _zamba(d):
    config = d.decoder() | _mixer(d) | {"num_hidden_layers": d.size(3, 12)}
    kinds = d.choices(
        ["mamba", "linear_attention", "hybrid", "hybrid"], k=config["num_hidden_layers"]
    )
    head_dim = config.pop("head_dim")
    return {
        **config,
        "tie_word_embeddings": True,
        "layers_block_type": kinds,
        "n_mamba_heads": d.choice([1, 2, 4, 8]),
        **sometimes(d, **{d.choice(["attention_head_dim", "head_dim"]): head_dim}),
    }


ZAMBA = {"head_dim": None, "layers_block_type": ["mamba", "hybrid"] * 3 + ["mamba"]}


@row("zamba", small=ZAMBA)
def zamba(d):
    config, period = _zamba(d), d.size(1, 4)
    return config | {
        "layers_block_type": d.maybe(config["layers_block_type"]),
        "attn_layer_period": period,
        "attn_layer_offset": d.randrange(period),
        "mamba_dt_rank": d.choice(["auto", d.size()]),
    }


ADAPTERS = {"use_shared_attention_adapter": True, "adapter_rank": 6, "num_key_value_heads": 4}


@row("zamba2", small=ZAMBA | ADAPTERS | {"num_mem_blocks": 2, "chunk_size": 8})
def zamba2(d):
    return {
        **_zamba(d),
        **d.flags("add_bias_linear", "use_conv_bias", "use_shared_attention_adapter"),
        **d.flags("use_mem_rope"),
        "mamba_ngroups": d.choice([1, 2]),
        "num_mem_blocks": d.size(1, 3),
        "adapter_rank": d.size(),
    }


@row("recurrent_gemma", small={"attention_window_size": 9, "lru_width": 40})
def recurrent_gemma(d):
    config = d.decoder()
    return config | {
        "lru_width": d.choice([None, config["hidden_size"], d.size(100, 900)]),
        "conv1d_width": d.size(1, 6),
        "block_types": d.choices(["recurrent", "attention"], k=d.size(1, 4)),
    }


def _plain(d):
    return {
        "vocab_size": d.size(300, 300_000),
        "hidden_size": d.size(1, 200, step=16),
        "num_hidden_layers": d.size(2, 6),
        **d.flags("tie_word_embeddings"),
    }


@row("rwkv", small=NO_ATTENTION)
def rwkv(d):
    sizes = ("attention_hidden_size", "intermediate_size")
    return _plain(d) | {key: d.maybe(d.size(8, 900)) for key in sizes}


@row("xlstm", small=NO_ATTENTION | {"hidden_size": 128, "intermediate_size": None, "num_heads": 2})
def xlstm(d):
    config = _plain(d)
    return {
        **config,
        **d.flags("use_bias", "add_out_norm"),
        "num_heads": d.choice([1, 2, 3, 4, 8]),
        "qk_dim_factor": d.choice([0.5, 1.0, 0.3]),
        "v_dim_factor": d.choice([1.0, 2.0, 0.7]),
        "ffn_proj_factor": d.choice([2.667, 4.0, 1.3]),
        "ffn_round_up_to_multiple_of": d.size(1, 128),
        "weight_mode": d.choice(["single", "fused"]),
        **sometimes(d, embedding_dim=config["hidden_size"], num_blocks=d.size(1, 6)),
    }

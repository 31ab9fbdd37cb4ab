"""Mixtures with routers, gates or loops of their own, and the models that draft for others."""

from ..draws import row
from .mixtures import (
    deepseek_v3,
    ffn_kinds,
    for_each_layer,
    glm4_moe,
    glm_moe_dsa,
    indexer,
    latent,
    narrow_experts,
    qwen2_moe,
    qwen3_moe,
    sometimes,
)
from .sparse import LATENT, F, S, X, gemma4_unified_text, sources


@row("afmoe", "hy_v3", "beam")
def afmoe(d):
    config = qwen2_moe(d)
    return (
        config
        | ffn_kinds(d, config)
        | {"num_shared_experts": d.size(0, 3), "num_dense_layers": d.size(0, 3)}
    )


@row("axk1", "axk2", small=LATENT)
def axk1(d):
    config = deepseek_v3(d) | indexer(d) | {"gated_norm_rank": d.size()}
    return config | ffn_kinds(d, config)


@row("hy_v4", small=LATENT)
def hy_v4(d):
    return glm_moe_dsa(d) | {"hc_mult": d.size(1, 6)}


row("sarvam_mla", small=LATENT)(lambda d: deepseek_v3(d) | sometimes(d, num_shared_experts=2))


@row("param2moe", "sarvam_moe")
def sarvam_moe(d):
    return glm4_moe(d) | sometimes(d, num_shared_experts=d.size(0, 3), **d.flags("use_qkv_bias"))


@row("doge")
def doge(d):
    return d.decoder() | d.experts() | d.flags("is_moe")


@row("dory", small={"n_input_layers": 1, "n_output_layers": 2, "n_recurrent_loops": 3})
def dory(d):
    depth = d.size(16, 24)
    kinds = d.choices([S, F], k=depth)
    saved = {
        "num_hidden_layers": 2 * depth,
        "layer_types": [w for kind in kinds for w in (kind, "mlp")],
    }
    return {
        **d.decoder(),
        **d.choice([saved, {"num_hidden_layers": depth, "layer_types": d.maybe(kinds)}]),
        "n_input_layers": d.size(0, 4, step=2),
        "n_output_layers": d.size(0, 4, step=2),
    }


@row(
    "ergo",
    small={"head_dim": None, "first_dense_intermediate_size": 40, "shared_intermediate_size": 28},
)
def ergo(d):
    config = qwen2_moe(d)
    return config | {
        **ffn_kinds(d, config),
        "num_dense_blocks": d.size(0, 3),
        "first_dense_intermediate_size": d.size(8, 3000),
        "shared_intermediate_size": d.size(8, 3000),
    }


row("flint")(qwen2_moe)
row("kolibri1")(qwen3_moe)


@row("hunyuan_v1_moe", small={"moe_topk": 2})
def hunyuan_v1_moe(d):
    config, chosen = d.decoder(), d.size(1, 8)
    return config | {
        "num_experts": d.size(8, 40),
        "moe_topk": d.choice([chosen, [chosen] * config["num_hidden_layers"]]),
    }


@row("jetmoe", small={"num_attention_heads": None})
def jetmoe(d):
    config = d.decoder() | d.experts("num_local_experts") | {"kv_channels": d.size(step=4)}
    del config["num_attention_heads"]
    return config | sometimes(d, head_dim=config.pop("head_dim"))


@row("kolibri1_1")
def kolibri1_1(d):
    config = qwen3_moe(d) | {"num_hidden_layers": d.size(1, 30)}
    depth = config["num_hidden_layers"]
    kinds = for_each_layer(d, config, S, S, S, X)
    own = sources(d, [n for n in range(depth) if (kinds[n] == X if kinds else n % 5 == 4)])
    return config | {
        **sometimes(d, kv_source_layers=[own.get(layer, layer) for layer in range(depth)]),
        "layer_types": kinds,
        "index_num_heads": 1,
        "mlp_only_layers": d.maybe([d.size(0, depth - 1) for _ in range(d.size(0, 3))]),
        "mlp_only_intermediate_size": d.size(8, 3000),
    }


@row("lara_mini")
def lara_mini(d):
    config, key_heads = qwen2_moe(d), d.choice([1, 2, 4, 8])
    return config | {
        "layer_types": for_each_layer(d, config, S, F, "linear_attention"),
        "linear_conv_kernel_dim": d.size(1, 5),
        "linear_key_head_dim": d.size(),
        "linear_value_head_dim": d.size(),
        "linear_num_key_heads": key_heads,
        "linear_num_value_heads": d.size(1, 4, step=8),
    }


@row("longcat_flash")
def longcat_flash(d):
    config = latent(d) | narrow_experts(d, "n_routed_experts", "num_local_experts")
    usual = {
        key: config.pop(key)
        for key in (
            "num_hidden_layers",
            "intermediate_size",
            "moe_intermediate_size",
            "num_experts_per_tok",
        )
    }
    return config | {
        **sometimes(d, **usual, **d.flags("router_bias")),
        "n_routed_experts": d.size(12, 40),
        "num_layers": d.size(1, 7),
        "q_lora_rank": d.size(8, 900),
        "ffn_hidden_size": d.size(8, 3000),
        "expert_ffn_hidden_size": d.size(8, 3000),
        "moe_topk": d.size(1, 8),
        "zero_expert_num": d.size(0, 20),
    }


@row(
    "zaya",
    small={
        "num_experts_per_tok": 1,
        "router_hidden_size": 10,
        "layer_types": ["hybrid", "hybrid_sliding"] * 3 + ["hybrid"],
    },
)
def zaya(d):
    return qwen2_moe(d) | {
        **d.flags("lm_head_bias"),
        "num_experts_per_tok": 1,
        "router_hidden_size": d.size(),
        "cca_time0": d.size(1, 4),
        "cca_time1": d.size(1, 4),
    }


@row("hrm_text", small={"num_key_value_heads": None, "num_hidden_layers": 2})
def hrm_text(d):
    return d.decoder() | sometimes(d, num_layers_per_stack=d.size(1, 7))


@row("gemma4_assistant", "gemma4_unified_assistant")
def gemma4_assistant(d):
    text = gemma4_unified_text(d) | {"use_double_wide_mlp": False}
    return {
        **d.flags("tie_word_embeddings", "use_ordered_embeddings"),
        "backbone_hidden_size": d.size(8, 900),
        "num_centroids": d.size(),
        "text_config": text
        | {
            "num_kv_shared_layers": d.choice([0, text["num_hidden_layers"]]),
            "hidden_size_per_layer_input": 0,
            "vocab_size_per_layer_input": 0,
        },
    }


@row("blt")
def blt(d):
    def stack():
        sizes = d.decoder() | {"cross_attn_k": d.size(1, 4), "hidden_size_global": d.size(8, 900)}
        del sizes["head_dim"], sizes["attention_bias"], sizes["mlp_bias"]
        return sizes | d.flags("cross_attn_all_layers")

    return {
        **{f"{name}_config": stack() for name in ("patcher", "encoder", "decoder", "global")},
        **d.flags("patch_in_forward", "tie_word_embeddings"),
        "vocab_size": d.size(8, 900),
        "cross_attn_k": d.size(1, 4),
        "encoder_hash_byte_group_size": d.maybe([3, 4, 5][: d.size(0, 3)]),
        "encoder_hash_byte_group_vocab": d.size(8, 9000),
        "encoder_hash_byte_group_nb_functions": d.size(1, 3),
    }

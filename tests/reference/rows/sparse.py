"""Decoders whose layers differ: in their windows, their indexers, or whose keys they use."""

from ..draws import row
from .mixtures import (
    deepseek_experts,
    deepseek_v3,
    ffn_kinds,
    for_each_layer,
    glm_moe_dsa,
    indexer,
    sometimes,
)

S, F, X = "sliding_attention", "full_attention", "indexed_attention"


def flags_for_layers(d, config):
    return [d.size(0, 1) for _ in range(config["num_hidden_layers"])]


def sources(d, layers):
    """For each of these layers, itself or an earlier one that is its own source."""
    found = {}
    for layer in layers:
        found[layer] = d.choice([layer, d.choice([*found.values()] or [layer])])
    return found


@row(
    "minimax_m3_vl_text",
    small={
        "layer_types": [F, X, X, F, X, X, X],
        "moe_layer_freq": [0, 0, 1, 1, 1, 1, 1],
        "dense_intermediate_size": 28,
        "shared_intermediate_size": 20,
        "rotary_dim": 4,
        "index_n_heads": 2,
        "index_block_size": 4,
    },
)
def minimax_m3_vl_text(d):
    config = d.decoder() | d.experts("num_local_experts") | indexer(d)
    older = {
        "sparse_num_index_heads": d.size(),
        "sparse_index_dim": d.size(step=8),
        "sparse_attention_freq": flags_for_layers(d, config),
    }
    return config | {
        **ffn_kinds(d, config),
        **sometimes(d, moe_layer_freq=flags_for_layers(d, config), sparse_attention_config=older),
        "layer_types": for_each_layer(d, config, F, X, "minimax_m3_sparse"),
        "dense_intermediate_size": d.size(8, 3000),
        "shared_intermediate_size": d.size(8, 3000),
    }


@row(
    "gemma3n_text",
    small={
        "layer_types": [S, F, S, S, F, S, F],
        "num_kv_shared_layers": 3,
        "hidden_size_per_layer_input": 6,
        "vocab_size_per_layer_input": 50,
        "intermediate_size": [40, 40, 28, 28, 40, 40, 20],
        "laurel_rank": 5,
    },
)
def gemma3n_text(d):
    config = d.decoder() | {"num_hidden_layers": d.size(6, 30)}
    widths = for_each_layer(d, config, *(d.size(8, 3000) for _ in range(d.size(1, 3))))
    return config | {
        "intermediate_size": widths or d.size(8, 3000),
        "layer_types": for_each_layer(d, config, S, S, F),
        "num_kv_shared_layers": d.size(0, 4),
        "hidden_size_per_layer_input": d.size(),
        "vocab_size_per_layer_input": d.choice([config["vocab_size"], d.size(300, 9000)]),
        "altup_num_inputs": d.size(1, 5),
        "laurel_rank": d.size(),
    }


@row(
    "gemma4_unified_text",
    small={"layer_types": [S, F, S, S, F, S, F], "num_kv_shared_layers": 3, "global_head_dim": 16},
)
def gemma4_unified_text(d):
    config = d.decoder() | {"num_hidden_layers": d.size(1, 16)}
    return config | {
        **d.flags("attention_k_eq_v", "use_double_wide_mlp"),
        "layer_types": for_each_layer(d, config, S, S, F),
        "num_kv_shared_layers": d.size(0, config["num_hidden_layers"] // 3),
        "global_head_dim": d.size(1, 12, step=16),
        "num_global_key_value_heads": d.maybe(1),
    }


LATENT = {"head_dim": None, "num_key_value_heads": 4}
row("mistral4", small=LATENT)(deepseek_v3)


@row(
    "mistral_large4_text",
    small=LATENT | {"kv_source_layers": [0, 1, 1, 3, 4, 4, 4], "index_topk_freq": 2},
)
def mistral_large4_text(d):
    config = glm_moe_dsa(d)
    return config | {
        "no_rope_layers": for_each_layer(d, config, 0, 1),
        "no_rope_layer_interval": d.size(1, 4),
        "kv_source_layers": d.maybe([*sources(d, range(config["num_hidden_layers"])).values()]),
    }


def latent_heads(config):
    """Some types insist that these agree."""
    return config | {"num_key_value_heads": config["num_attention_heads"]}


@row(
    "glm5_next_text",
    small=LATENT
    | {"qk_rope_head_dim": 0, "linear_num_heads": 3, "linear_head_dim": 6, "index_kpool": 4},
)
def glm5_next_text(d):
    config = latent_heads(glm_moe_dsa(d))
    older = {"num_heads": d.size(), "head_dim": d.size(), "short_conv_kernel_size": d.size(1, 5)}
    return config | {
        **sometimes(d, linear_attn_config=older),
        "layer_types": for_each_layer(d, config, "linear_attention", F, X),
        "qk_rope_head_dim": 0,
        "linear_num_heads": d.size(),
        "linear_head_dim": d.size(),
        "linear_conv_kernel_dim": d.size(1, 5),
        "index_kpool": d.choice([1, 4, 8, 32]),
        "hc_mult": d.size(1, 6),
    }


@row(
    "dots3_note_text",
    small=LATENT
    | {
        "use_sliding_window": None,
        "shared_experts_intermediate_size": 12,
        "swa_num_attention_heads": 2,
        "swa_num_key_value_heads": 2,
        "swa_v_head_dim": 6,
        "swa_q_lora_rank": 10,
        "swa_kv_lora_rank": 12,
        "swa_head_dim": 14,
        "swa_qk_nope_head_dim": 8,
    },
)
def dots3_note_text(d):
    config = latent_heads(deepseek_v3(d) | indexer(d))
    heads, kinds = d.size(), for_each_layer(d, config, S, S, F, X)
    sizes = {
        "num_attention_heads": heads,
        "num_key_value_heads": heads,
        "q_lora_rank": d.size(8, 900),
        "kv_lora_rank": d.size(8, 900),
        "qk_nope_head_dim": 64,
        "head_dim": 96,
        "v_head_dim": d.size(1, 12, step=8),
    }
    own = sizes | {"qk_rope_head_dim": 32}
    listed = {str(layer): own for layer, kind in enumerate(kinds or ()) if kind == S}
    return config | {
        **ffn_kinds(d, config),
        **{f"swa_{key}": size for key, size in sizes.items()},
        **sometimes(d, **d.flags("use_dsa", "use_sliding_window")),
        **sometimes(d, moe_layer_freq=flags_for_layers(d, config)),
        **sometimes(d, moe_shared_expert_intermediate_size=d.size(8, 900)),
        **({"per_layer_config": listed} if kinds and d.random() < 0.3 else {}),
        "layer_types": kinds,
        "n_shared_experts": d.size(1, 3),
        "shared_experts_intermediate_size": d.size(8, 900),
        "index_head_dim": d.size(6, 12, step=16),
    }


INKLING = {
    "swa_num_attention_heads": 6,
    "swa_num_key_value_heads": 3,
    "swa_head_dim": 8,
    "sliding_window_size": 9,
    "d_rel": 5,
    "rel_extent": 14,
    "unpadded_vocab_size": 45,
}


def inkling(d):
    config = d.decoder() | deepseek_experts(d) | {"num_hidden_layers": d.size(1, 13)}
    kv_heads = d.choice([1, 2, 4, 8])
    return config | {
        **sometimes(d, sliding_window=d.size(8, 900), sconv_kernel_size=d.size(1, 5)),
        "layer_types": for_each_layer(d, config, "hybrid", "hybrid_sliding"),
        "swa_num_attention_heads": kv_heads * d.size(1, 6),
        "swa_num_key_value_heads": kv_heads,
        "swa_head_dim": d.size(1, 12, step=8),
        "sliding_window_size": d.size(8, 900),
        "d_rel": d.size(),
        "rel_extent": d.size(8, 900),
        "conv_kernel_size": d.size(1, 5),
        "unpadded_vocab_size": config["vocab_size"] - d.size(0, 200),
    }


@row("inkling_text", small=INKLING | {"dense_mlp_idx": 2})
def inkling_text(d):
    config = inkling(d)
    return config | {
        **ffn_kinds(d, config),
        **sometimes(d, dense_intermediate_size=d.size(8, 3000)),
        "dense_mlp_idx": d.size(0, 3),
        "local_layer_ids": d.maybe([d.size(0, 12) for _ in range(d.size(0, 6))]),
    }


@row("inkling2_text", small=INKLING | {"intermediate_size": None})
def inkling2_text(d):
    config = inkling(d)
    return config | sometimes(d, intermediate_size=config.pop("intermediate_size"))


@row("inkling2_loop_text")
def inkling2_loop_text(d):
    config = inkling2_text(d) | {"num_hidden_layers": d.size(18, 30)}
    older = {"core_start": 6, "core_end": 12, "gate_rank": d.size(), "num_passes": 2}
    return config | {
        **sometimes(d, loop_config=older),
        "layer_types": for_each_layer(d, config, "hybrid", "hybrid_sliding"),
        "n_layers_per_attn_res_block": d.choice([1, 2, 3, 6]),
        "loop_layer_index_start": d.choice([6, 12]),
        "loop_layer_index_end": d.choice([12, 18, 18]),
        "loop_gate_rank": d.size(),
    }

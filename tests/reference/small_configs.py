"""A config of each type that is small enough to run, and more for each rule about windows."""

from collections import Counter

from paramlens.model.fields import costs_withheld
from paramlens.model.registry import all_families, facts_of

from .draws import SMALL, rows_by_type

CONTEXT = 24
S, F = "sliding_attention", "full_attention"

_BASE = {
    "vocab_size": 50,
    "max_position_embeddings": 64,
    "hidden_size": 48,
    "num_hidden_layers": 7,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 12,
    "intermediate_size": 40,
    "pad_token_id": 0,
}
_CHOSEN = {"num_experts_per_tok": 2, "moe_intermediate_size": 20}
_QWEN_EXPERTS = _CHOSEN | {"num_experts": 5, "shared_expert_intermediate_size": 28}
_LOCAL_EXPERTS = {"num_experts_per_tok": 2, "num_local_experts": 5}
_DEEPSEEK_EXPERTS = _CHOSEN | {"n_routed_experts": 6, "n_group": 1, "topk_group": 1}
_LATENT = {
    "head_dim": None,
    "num_key_value_heads": 4,
    "q_lora_rank": 14,
    "kv_lora_rank": 18,
    "qk_nope_head_dim": 6,
    "qk_rope_head_dim": 4,
    "v_head_dim": 8,
}
_INDEXER = {"index_n_heads": 3, "index_head_dim": 16}
_DELTA_NET = {
    "linear_key_head_dim": 6,
    "linear_value_head_dim": 10,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
}
_MAMBA2 = {"mamba_n_heads": 8, "mamba_d_head": 12, "mamba_d_state": 5, "mamba_chunk_size": 8}
_WINDOW = {"sliding_window": 9}
_QWEN_WINDOW = _WINDOW | {"use_sliding_window": True, "max_window_layers": 3}
_UNGROUPED = {"num_key_value_heads": None, "head_dim": None}
_GPT = _UNGROUPED | {"intermediate_size": None}
_STACKS = _GPT | {
    "num_hidden_layers": None,
    "num_attention_heads": None,
    "encoder_layers": 2,
    "decoder_layers": 3,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 40,
    "decoder_ffn_dim": 28,
}


_TEXT = {
    "albert": _UNGROUPED | {"embedding_size": 16, "num_hidden_groups": 2, "inner_group_num": 3},
    "bart": _STACKS,
    "cohere2": _WINDOW,
    "dbrx": _GPT | {
        "d_model": 48,
        "attn_config": {"kv_n_heads": 2, "rope_theta": 10_000, "clip_qkv": 8},
        "ffn_config": {"ffn_hidden_size": 20, "moe_num_experts": 5, "moe_top_k": 2},
    },
    **dict.fromkeys(("deepseek_v2", "deepseek_v3", "kimi_k2"), _LATENT | _DEEPSEEK_EXPERTS),
    "deepseek_v32": _LATENT | _DEEPSEEK_EXPERTS | _INDEXER,
    "deepseek_v4": _DEEPSEEK_EXPERTS | _INDEXER | _WINDOW | {
        "intermediate_size": None,
        "num_key_value_heads": 1,
        "head_dim": 16,
        "q_lora_rank": 14,
        "o_groups": 2,
        "o_lora_rank": 10,
        "num_hash_layers": 0,
        "compress_ratios": [0, 4, 128, 4, 128, 4, 0],
        "compress_rate_hca": 8,
    },
    "distilbert": _GPT | {"hidden_dim": 40},
    "ernie4_5_moe": {"moe_num_experts": 5, "moe_k": 2, "moe_intermediate_size": 20},
    "falcon_h1": _MAMBA2 | {"mamba_d_ssm": 96},
    "gemma2": _WINDOW,
    "gemma3_text": _WINDOW,
    "gemma4_text": _WINDOW | {
        "layer_types": [S, F, S, S, F, S, F],
        "num_kv_shared_layers": 3,
        "global_head_dim": 16,
        "hidden_size_per_layer_input": 6,
        "vocab_size_per_layer_input": 50,
        "use_double_wide_mlp": True,
    },
    "glm4_moe": _DEEPSEEK_EXPERTS,
    "glm_moe_dsa": _LATENT | _DEEPSEEK_EXPERTS | _INDEXER | {"index_topk_freq": 2},
    "gpt_neo": _UNGROUPED | {
        "num_layers": 7,
        "window_size": 9,
        "attention_types": [[["global", "local"], 3], [["local"], 1]],
    },
    "gpt_oss": _LOCAL_EXPERTS | _WINDOW,
    "gptj": _GPT | {"rotary_dim": 4},
    "granitemoehybrid": _LOCAL_EXPERTS | _MAMBA2 | {
        "layer_types": ["mamba", "attention", *["mamba"] * 4, "attention"],
        "shared_intermediate_size": 28,
    },
    "jamba": _LOCAL_EXPERTS | {"use_mamba_kernels": False},
    "laguna": _QWEN_EXPERTS | _WINDOW | {
        "layer_types": [F, S, S, F, S, S, F],
        "num_attention_heads_per_layer": [4, 6, 6, 4, 6, 6, 4],
    },
    "lfm2": {"full_attn_idxs": [2, 5], "block_multiple_of": 4},
    "llama4_text": _LOCAL_EXPERTS | {"attention_chunk_size": 8, "intermediate_size_mlp": 28},
    "mamba": _GPT,
    "mamba2": {"num_heads": 8, "state_size": 5, "n_groups": 2, "chunk_size": 8},
    "mimo_v2_flash": _DEEPSEEK_EXPERTS | {"v_head_dim": 8, "sliding_window_size": 8},
    "minicpm3": _LATENT,
    "nemotron_h": _DEEPSEEK_EXPERTS | {
        "hybrid_override_pattern": "M*ME-M*",
        "mamba_num_heads": 8,
        "mamba_head_dim": 6,
        "ssm_state_size": 5,
        "n_groups": 2,
        "chunk_size": 8,
        "moe_shared_expert_intermediate_size": 28,
        "moe_latent_size": 16,
    },
    "olmo3": _WINDOW,
    "olmoe": _QWEN_EXPERTS,
    "opt": _GPT | {"ffn_dim": 40, "word_embed_proj_dim": 16},
    "qwen2": _QWEN_WINDOW,
    "qwen2_moe": _QWEN_EXPERTS | _QWEN_WINDOW,
    "qwen3": _QWEN_WINDOW,
    "qwen3_moe": _QWEN_EXPERTS | _QWEN_WINDOW,
    "qwen3_5_text": _DELTA_NET,
    **dict.fromkeys(("qwen3_5_moe_text", "qwen3_next"), _DELTA_NET | _QWEN_EXPERTS),
    "smollm3": _QWEN_WINDOW,
    "stablelm": {"partial_rotary_factor": 0.5},
    "t5": _GPT | {"d_kv": 10, "d_ff": 40, "num_layers": 7, "num_decoder_layers": 3},
    "whisper": _STACKS | {"num_mel_bins": 8, "max_source_positions": 30},
    **dict.fromkeys(("granitemoe", "minimax_m2"), _LOCAL_EXPERTS),
    **dict.fromkeys(("mixtral", "phimoe"), _LOCAL_EXPERTS | _WINDOW),
    **dict.fromkeys(("ministral3", "mistral", "phi3", "starcoder2"), _WINDOW),
    **dict.fromkeys(("bert", "gpt_neox", "roberta", "xlm-roberta"), _UNGROUPED),
    **dict.fromkeys(("bloom", "falcon", "gpt2", "gpt_bigcode", "mpt"), _GPT),
}  # fmt: skip
_IF_DECLARED = {
    **_QWEN_WINDOW, **_QWEN_EXPERTS, **_LOCAL_EXPERTS, **_DEEPSEEK_EXPERTS, **_INDEXER,
    **_DELTA_NET, **_MAMBA2, **{key: n for key, n in _LATENT.items() if key not in _BASE},
}  # fmt: skip
"""A type that is not listed above gets those of these keys that its config class declares."""
_TOWER = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "depth": 1,
    "num_attention_heads": 2,
}
_VARIANTS = [
    ("bart", {"architectures": ["BartForCausalLM"], "encoder_layers": 3}),
    ("bert", {"architectures": ["BertLMHeadModel"], "is_decoder": True}),
    ("bert", {"architectures": ["BertForPreTraining"]}),
    ("cohere2", {"sliding_window_pattern": 2}),
    ("falcon", {"new_decoder_architecture": True, "num_kv_heads": 2}),
    ("falcon", {"multi_query": False}),
    ("gemma2", {"layer_types": [F, F, S, F, F, F, S]}),
    ("gemma3_text", {"sliding_window_pattern": 3}),
    ("gemma4_text", {"attention_k_eq_v": True, "num_global_key_value_heads": 1}),
    ("gemma4_text", {"layer_types": None, "num_kv_shared_layers": 0}),
    ("gpt_neo", {"window_size": 30}),
    ("gpt_oss", {"sliding_window": 100}),
    ("llama", {"num_key_value_heads": 1, "head_dim": 20, "tie_word_embeddings": True}),
    ("llama", {"architectures": ["LlamaForSequenceClassification"], "num_labels": 3}),
    ("llama4_text", {"no_rope_layers": [0, 1, 0, 0, 1, 0, 0]}),
    ("mistral", {"layer_types": [F, S, S, F, S, S, F], "architectures": None}),
    ("phi3", {"sliding_window": None}),
    ("qwen2", {"use_sliding_window": False}),
    ("qwen3", {"layer_types": [S, F, F, F, F, F, S]}),
    ("roberta", {"architectures": ["RobertaForSequenceClassification"]}),
    ("smollm3", {"use_sliding_window": None, "layer_types": [S, F, F, F, F, F, S]}),
    ("t5", {"architectures": ["T5EncoderModel"]}),
    ("whisper", {"architectures": ["WhisperForCausalLM"], "encoder_layers": 3}),
]


def _text(model_type, changes):
    """None drops a key."""
    known = facts_of(model_type).defaults
    usual = {key: value for key, value in _IF_DECLARED.items() if key in known}
    keys = _BASE | _TEXT.get(model_type, usual) | SMALL.get(model_type, {}) | changes
    return {key: value for key, value in keys.items() if value is not None}


def _config(family):
    named = {"model_type": family.model_type, "architectures": [next(iter(family.classes))]}
    if family.text or "text_config" in family.facts.sections:
        own = SMALL.get(family.model_type, {})
        return named | _beside_towers(family.facts.sections, own)
    return named | _text(family.model_type, {})


def _beside_towers(sections, own):
    """Each nested config made small, with what the type's row adds to it."""
    found = dict(own)
    for name, section in sections.items():
        keys = own.get(name, {})
        if keys is None:
            del found[name]
        elif name == "text_config":
            found[name] = _text(keys.get("model_type", section["type"]), keys)
        elif inner := facts_of(section["type"]).sections:
            found[name] = _beside_towers(inner, keys)
        else:
            found[name] = _TOWER | keys
    return found


def _is_withheld(family):
    return family and isinstance(family.fields.get(costs_withheld), str)


def small_configs():
    """By name. ViT has no tokens, and so nothing to measure."""
    rows_by_type()
    measured = (f for f in all_families() if not (_is_withheld(f) or _is_withheld(f.text)))
    found = {f.model_type: _config(f) for f in measured if f.model_type != "vit"}
    seen = Counter()
    for model_type, changes in _VARIANTS:
        config = found[model_type] | changes
        seen[model_type] += 1
        found[f"{model_type} {seen[model_type]}"] = {
            k: v for k, v in config.items() if v is not None
        }
    return found


def masked_configs():
    """Those in which a mask hides entries that transformers still keeps and scores."""
    small = small_configs()
    indexed = ("deepseek_v32", "deepseek_v4", "glm_moe_dsa")
    picking = {f"{name} masked": small[name] | {"index_topk": 5} for name in indexed}
    return picking | {"gpt_neo masked": small["gpt_neo"]}

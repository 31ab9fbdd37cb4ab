"""A row that needs no writing: it draws each size and switch that a type's config declares."""

from paramlens.model.registry import facts_of

from .draws import row

EXPERTS = ("n_routed_experts", "num_local_experts", "num_experts", "moe_num_experts")
CHOSEN = ("num_experts_per_tok", "moe_topk", "moe_top_k", "moe_k")
EXPERT_WIDTH = ("moe_intermediate_size", "expert_intermediate_size")
SHARED_EXPERTS = ("n_shared_experts", "num_shared_experts", "moe_num_shared_experts")
SHARED_WIDTH = ("shared_intermediate_size", "shared_expert_intermediate_size")
# For each key: its value in a small model, and the least, the most and the step of a draw.
_SIZES = {
    **dict.fromkeys(EXPERTS, (6, (8, 40))),
    **dict.fromkeys(CHOSEN, (2, (1, 8))),
    **dict.fromkeys(EXPERT_WIDTH, (20, (8, 3000))),
    **dict.fromkeys(SHARED_EXPERTS, (2, (0, 3))),
    **dict.fromkeys(SHARED_WIDTH, (28, (0, 3, 344))),
    "first_k_dense_replace": (2, (0, 4)),
    "decoder_sparse_step": (2, (1, 3)),
    "q_lora_rank": (14, (8, 900)),
    "kv_lora_rank": (18, (8, 900)),
    "qk_nope_head_dim": (6, (1, 12, 8)),
    "qk_rope_head_dim": (4, (1, 12, 8)),
    "v_head_dim": (8, (1, 12, 8)),
}


def switches(defaults):
    """Those whose names suggest a tensor. The one-key changes try all the others."""
    flags = (key for key, value in defaults.items() if isinstance(value, bool))
    return [key for key in flags if ("bias" in key or "norm" in key) and "topk" not in key]


def declared_row(model_type, more=lambda d: {}, small=None):
    """`more` draws other keys, and `small` is as in `row`."""
    facts = facts_of(model_type)
    sizes = {key: size for key, size in _SIZES.items() if key in facts.defaults}
    own = {key: value for key, (value, _) in sizes.items()}
    if "kv_lora_rank" in sizes:
        own |= {"head_dim": None, "num_key_value_heads": 4}

    @row(model_type, small=own | (small or {}))
    def draw(d):
        config = d.decoder() | d.flags("token_classification_bias", *switches(facts.defaults))
        config |= {key: d.size(*limits) for key, (_, limits) in sizes.items()}
        for alias, key in facts.aliases.items():
            if key in sizes and d.random() < 0.33:
                config[alias] = d.size(*sizes[key][1])
        if "q_lora_rank" in sizes:
            config["q_lora_rank"] = d.maybe(config["q_lora_rank"])
        if "mlp_layer_types" in facts.defaults:
            kinds = d.choices(["dense", "sparse", "sparse"], k=config["num_hidden_layers"])
            config["mlp_layer_types"] = d.choice([kinds, None])
            # Some config classes read this older key without declaring it.
            config["first_k_dense_replace"] = d.size(0, 4)
        return config | more(d)

from ..draws import row


@row("llama", "mistral", "qwen2", "qwen3", "gemma", "gemma2", "gemma3_text", "glm4", "vaultgemma")
def llama(d):
    return d.decoder()


@row("cohere2", "granite", "olmo", "olmo2", "olmo3", "phi3", "smollm3", "gpt_neox")
def like_llama(d):
    return d.decoder() | d.flags("token_classification_bias")


@row("cohere", "phi", "stablelm", "starcoder2")
def with_switches(d):
    """Each type ignores the switches of the others."""
    return like_llama(d) | d.flags(
        "use_qk_norm", "qk_layernorm", "use_qkv_bias", "use_parallel_residual", "use_bias"
    )


@row("exaone")
def exaone(d):
    config = d.decoder()
    nulls = {key: d.maybe(config[key]) for key in ("head_dim", "num_key_value_heads")}
    return config | nulls | {"num_layers": d.size(1, 7)}


@row("gpt2")
def gpt2(d):
    heads = d.choice([1, 2, 3, 4, 6, 12])
    return {
        "vocab_size": d.size(300, 300_000),
        "n_positions": d.size(8, 9000),
        "n_embd": d.size(1, 100, step=24),
        "n_layer": d.size(0, 7),
        "n_head": heads,
        "n_inner": d.maybe(d.size(8, 9000)),
        **d.flags("tie_word_embeddings"),
    }


def _spelled(d, **own_names):
    """A decoder with some keys under a type's own names, the usual names, or both at odds."""
    config, other = like_llama(d), d.decoder()
    config["num_attention_heads"] = d.choice([1, 2, 4, 8])
    other["num_attention_heads"] = d.choice([1, 2, 4, 8])
    for usual, own in own_names.items():
        config[own] = other[usual]
        if d.random() < 0.7:
            del config[usual]
    return config


@row("gpt_bigcode", "gptj")
def like_gpt2(d):
    config = _spelled(
        d,
        max_position_embeddings="n_positions",
        hidden_size="n_embd",
        num_hidden_layers="n_layer",
        num_attention_heads="n_head",
    )
    return config | {"n_inner": d.maybe(d.size(8, 9000)), **d.flags("multi_query")}


@row("gpt_neo")
def gpt_neo(d):
    config = _spelled(d, num_hidden_layers="num_layers", num_attention_heads="num_heads")
    depth = config.get("num_hidden_layers", config["num_layers"])
    return config | {
        "attention_types": [[["global", "local"], depth // 2], [["global"], depth % 2]],
        "intermediate_size": d.maybe(d.size(8, 9000)),
    }


@row("bloom")
def bloom(d):
    config = _spelled(d, num_hidden_layers="n_layer", num_attention_heads="n_head")
    return config | {"n_embed": d.maybe(d.size(1, 100, step=8)), "n_inner": d.size(8, 9000)}


@row("mpt")
def mpt(d):
    config = _spelled(
        d, hidden_size="d_model", num_hidden_layers="n_layers", num_attention_heads="n_heads"
    )
    kind = d.choice(["multihead_attention", "multiquery_attention"])
    return config | {
        "max_seq_len": d.size(8, 9000),
        "expansion_ratio": d.size(1, 8),
        "attn_config": {"attn_type": kind, **d.flags("alibi", "qk_ln")},
        **d.flags("no_bias", "learned_pos_emb"),
    }


@row("falcon")
def falcon(d):
    config = like_llama(d)
    del config["head_dim"]  # A property of the config class, which refuses to set it.
    step = 2 * 71 * config["num_attention_heads"]  # 71 is the default number of heads.
    switches = d.flags("alibi", "new_decoder_architecture", "multi_query", "parallel_attn", "bias")
    return config | {
        "hidden_size": d.size(1, 4, step),
        "n_embed": d.choice([None, d.size(1, 4, step)]),
        "num_kv_heads": d.maybe(config["num_key_value_heads"]),
        "ffn_hidden_size": d.maybe(d.size(8, 9000)),
        "num_ln_in_parallel_attn": d.choice([None, 1, 2]),
        **{key: d.maybe(value) for key, value in switches.items()},
    }


@row("opt")
def opt(d):
    config = d.decoder()
    return config | {
        "ffn_dim": d.size(8, 9000),
        "word_embed_proj_dim": d.choice([None, config["hidden_size"], d.size(8, 900)]),
        **d.flags("do_layer_norm_before", "_remove_final_layer_norm"),
        **d.flags("enable_bias", "layer_norm_elementwise_affine"),
    }


@row("ministral3")
def ministral3(d):
    return d.decoder()

from ..draws import row, rows_by_type


def nested(d, model_type):
    """Another type's row, as a text_config."""
    return {"model_type": model_type, **rows_by_type()[model_type](d)}


def encoder(d):
    return {
        "hidden_size": d.size(1, 12, step=96),
        "intermediate_size": d.size(8, 3000),
        "num_hidden_layers": d.size(0, 3),
        "num_attention_heads": d.choice([1, 2, 4, 6]),
        "num_channels": d.size(1, 4),
        "image_size": d.size(64, 500),
        "patch_size": d.size(4, 32),
    }


def chosen_encoder(d, *model_types):
    return encoder(d) | d.flags("vision_use_head") | {"model_type": d.choice(model_types)}


def rarely_null(d, section):
    """A missing section has the type's full size, which is slow to build."""
    return section if d.random() < 0.9 else None


@row("llava", "mistral3", small={"text_config": {"model_type": "mistral"}})
def llava(d):
    vision = chosen_encoder(d, "clip_vision_model", "siglip_vision_model", "pixtral")
    text = nested(d, d.choice(["llama", "mistral", "mixtral"]))
    return {
        "text_config": rarely_null(d, text),
        "vision_config": rarely_null(d, vision),
        "vision_feature_layer": d.choice([-1, -2, [-1], [0, -2, -1]]),
        "spatial_merge_size": d.size(1, 4),
        **d.flags("tie_word_embeddings", "multimodal_projector_bias"),
    }


@row("gemma3")
def gemma3(d):
    vision = chosen_encoder(d, "siglip_vision_model", "siglip_vision_model", "clip_vision_model")
    return {
        "text_config": rarely_null(d, nested(d, "gemma3_text")),
        "vision_config": rarely_null(d, vision),
        "mm_tokens_per_image": 1,
        **d.flags("tie_word_embeddings"),
    }


def indices(d):
    """Evenly spaced or scattered, and some beyond the last layer."""
    spaced = range(d.size(0, 2), d.size(0, 10), d.size(1, 3))
    return d.choice([None, list(spaced), d.choices(range(9), k=d.size(0, 5))])


@row("llama4_text")
def llama4_text(d):
    return {
        **d.decoder(),
        **d.experts("num_local_experts"),
        **d.flags("use_qk_norm"),
        "intermediate_size_mlp": d.size(8, 9000),
        "interleave_moe_layer_step": d.size(1, 4),
        "moe_layers": indices(d),
    }


@row("llama4")
def llama4(d):
    sizes = ("projector_input_dim", "projector_output_dim", "vision_output_dim")
    vision = encoder(d) | {key: d.size(8, 3000) for key in sizes}
    return {
        "text_config": rarely_null(d, llama4_text(d)),
        "vision_config": rarely_null(d, vision | d.flags("multi_modal_projector_bias")),
        **d.flags("tie_word_embeddings"),
    }


@row("mllama", small={"text_config": {"cross_attention_layers": [2, 5]}})
def mllama(d):
    vision = encoder(d) | {
        "attention_heads": d.choice([2, 5, 8]),
        "num_global_layers": d.size(0, 3),
        "vision_output_dim": d.size(8, 3000),
    }
    if d.random() < 0.7:
        vision["max_num_tiles"] = d.size(1, 6)
        vision["supported_aspect_ratios"] = [[1, n + 1] for n in range(d.size(1, 6))]
    return {
        "text_config": rarely_null(d, d.decoder() | {"cross_attention_layers": indices(d)}),
        "vision_config": rarely_null(d, vision),
        **d.flags("tie_word_embeddings"),
    }


@row("muse_glimmer")
def muse_glimmer(d):
    sizes = ("patch_temporal", "pos_emb_height", "pos_emb_width", "merge_size")
    return {
        "text_config": rarely_null(d, d.decoder()),
        "vision_config": rarely_null(d, encoder(d) | {key: d.size(1, 9) for key in sizes}),
        "out_hidden_size": d.size(8, 3000),
        "projector_hidden_size": d.size(8, 3000),
        **d.flags("tie_word_embeddings"),
    }


@row("gemma4_text")
def gemma4_text(d):
    config = d.decoder()
    layers = config["num_hidden_layers"] = d.size(1, 10)
    kinds = d.choices(["sliding_attention", "full_attention"], k=layers)
    config |= {
        "layer_types": d.maybe(kinds),
        "num_kv_shared_layers": d.choice([0, layers, d.size(0, layers // 2), layers // 3]),
        "global_head_dim": d.size(1, 12, step=16),
        "num_global_key_value_heads": d.choice([None, 1, config["num_key_value_heads"]]),
        "hidden_size_per_layer_input": d.choice([0, d.size(1, 300)]),
        "vocab_size_per_layer_input": d.choice([config["vocab_size"], d.size(300, 9000)]),
        "num_experts": d.size(8, 40),
        "top_k_experts": d.size(1, 8),
        "moe_intermediate_size": d.size(8, 900),
        **d.flags("attention_k_eq_v", "use_double_wide_mlp", "enable_moe_block"),
    }
    if config["layer_types"] and d.random() < 0.6:
        own = d.choice([{}, {"head_dim": 48}, {"head_dim": 80, "num_key_value_heads": 1}])
        full = [n for n, kind in enumerate(kinds) if kind == "full_attention" or n == layers - 1]
        config["per_layer_config"] = d.maybe({f"{n:02}": own for n in full})
    return config


@row("gemma4", small={"audio_config": None})
def gemma4(d):
    vision = encoder(d) | {
        "num_key_value_heads": d.choice([1, 2]),
        "head_dim": d.size(1, 8, step=16),
        "position_embedding_size": d.size(8, 900),
        **d.flags("attention_bias", "standardize", "use_clipped_linears"),
    }
    audio = {
        "hidden_size": d.size(8, 900),
        "num_hidden_layers": d.size(0, 3),
        "num_attention_heads": d.size(1, 8),
        "subsampling_conv_channels": [d.size(4, 200), d.size(1, 50)],
        "conv_kernel_size": d.size(1, 9),
        "output_proj_dims": d.size(8, 3000),
        **d.flags("use_clipped_linears"),
    }
    return {
        "text_config": rarely_null(d, gemma4_text(d)),
        "vision_config": d.maybe(vision),
        "audio_config": d.maybe(audio),
        **d.flags("tie_word_embeddings"),
    }

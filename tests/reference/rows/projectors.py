"""Types that join a language model to a tower with a projector of their own."""

from ..draws import row
from .mixtures import sometimes
from .qwen_towers import beside, mrope, with_vision
from .towers import chosen_encoder, encoder, llava, nested

row("llava_next", "llava_onevision")(llava)


def _siglip(d):
    kinds = ("siglip_vision_model", "siglip2_vision_model", "clip_vision_model")
    return chosen_encoder(d, *kinds) | {"num_patches": d.size(4, 900)}


def _any_text(d, *model_types):
    return nested(d, d.choice(model_types))


@row("paligemma", small={"projection_dim": 48})
def paligemma(d):
    text = _any_text(d, "gemma", "gemma2")
    vision = chosen_encoder(d, "siglip_vision_model") | {"projection_dim": d.size()}
    return beside(d, text, vision) | {
        "projection_dim": d.choice([text["hidden_size"], d.size(8, 3000)]),
        "hidden_size": d.size(8, 3000),
    }


@row("idefics3", "smolvlm")
def idefics3(d):
    return beside(d, _any_text(d, "llama", "qwen3"), encoder(d)) | {"scale_factor": d.size(1, 5)}


@row("cohere2_vision", "aya_vision", small={"alignment_intermediate_size": 32})
def cohere2_vision(d):
    return beside(d, _any_text(d, "cohere2", "cohere"), _siglip(d)) | {
        "downsample_factor": d.size(1, 4),
        "alignment_intermediate_size": d.size(8, 3000),
    }


@row("lfm2_vl")
def lfm2_vl(d):
    return beside(d, _any_text(d, "lfm2"), _siglip(d)) | {
        "downsample_factor": d.size(1, 4),
        "projector_hidden_size": d.size(8, 3000),
        **d.flags("projector_bias", "projector_use_layernorm"),
        **sometimes(d, **d.flags("tie_embedding")),
    }


@row("internvl")
def internvl(d):
    vision = encoder(d) | {
        "image_size": d.choice([d.size(64, 500), [d.size(64, 500), d.size(64, 500)]]),
        "patch_size": d.choice([d.size(4, 32), [d.size(4, 32), d.size(4, 32)]]),
        "norm_type": d.choice(["layer_norm", "rms_norm"]),
        **d.flags("attention_bias", "use_qk_norm", "use_mask_token", "use_mean_pooling"),
        **d.flags("use_absolute_position_embeddings"),
    }
    config = beside(d, _any_text(d, "qwen2", "qwen3", "qwen3_moe"), vision)
    return config | {"downsample_ratio": d.choice([0.5, 0.25, 0.3, 1.0])}


@row("voxtral", "moss_transcribe_diarize")
def voxtral(d):
    audio = {
        "hidden_size": d.size(1, 12, step=80),
        "num_hidden_layers": d.size(0, 3),
        "num_attention_heads": d.choice([1, 2, 4]),
        "intermediate_size": d.size(8, 3000),
        "num_mel_bins": d.size(8, 200),
        "max_source_positions": d.size(8, 3000),
    } | sometimes(d, d_model=d.size(1, 12, step=80), encoder_layers=d.size(1, 3))
    config = beside(d, _any_text(d, "llama", "mistral", "qwen3"), audio, "audio_config")
    return config | {"audio_merge_size": d.size(1, 6), **d.flags("projector_bias")}


_GLM_TOWER = {"out_hidden_size": 48}


@row("glm4v_moe", small={"text_config": mrope(1, 1, 1), "vision_config": _GLM_TOWER})
def glm4v_moe(d):
    return with_vision(d, "glm4_moe")


@row("glm46v", small={"text_config": mrope(2, 2, 2), "vision_config": _GLM_TOWER})
def glm46v(d):
    like, name = d.choice([("qwen2", "glm4v"), ("glm4_moe", "glm4v_moe")])
    config = with_vision(d, like)
    for section in ("text", "vision"):
        if config[f"{section}_config"]:
            config[f"{section}_config"]["model_type"] = f"{name}_{section}"
    return config


@row("molmo2", small={"adapter_config": {"vision_feature_layer": [0]}})
def molmo2(d):
    def attention():
        return encoder(d) | {
            "num_key_value_heads": d.choice([1, 2]),
            "head_dim": d.size(1, 8, step=16),
            **d.flags("attention_bias", "mlp_bias"),
        }

    text = d.decoder() | {
        "additional_vocab_size": d.size(0, 200),
        "qk_norm_type": d.choice(["qwen3", "olmo"]),
        **sometimes(d, **d.flags("qkv_bias")),
    }
    vision = attention() | {
        "num_hidden_layers": d.size(1, 5),
        "image_size": [d.size(64, 500), d.size(64, 500)],
        "num_position_embeddings": d.maybe(d.size(4, 900)),
        **sometimes(d, image_patch_size=d.size(4, 32), image_num_pos=d.size(4, 900)),
        **sometimes(d, image_default_input_size=[d.size(64, 500)] * 2),
    }
    adapter = attention() | {
        "text_hidden_size": d.choice([text["hidden_size"], d.size(8, 3000)]),
        d.choice(["vit_layers", "vision_feature_layer"]): d.choice([[0], [-3, -9], [0, -1, 1]]),
    }
    section = d.choice(["vision_config", "vit_config"])
    return beside(d, text, vision, section) | {"adapter_config": adapter}


_STEP_TEXT = {
    "layer_types": ["full_attention", "sliding_attention", "sliding_attention"] * 2
    + ["full_attention"],
    "num_sliding_attention_heads": 6,
    "share_expert_dim": 28,
    "num_local_experts": None,
}


@row("step3p7", small={"text_config": _STEP_TEXT})
def step3p7(d):
    text = d.decoder() | d.experts("n_routed_experts")
    layers, heads = text["num_hidden_layers"], text["num_key_value_heads"] * d.size(1, 5)
    text |= {
        "moe_intermediate_size": d.size(8, 900),
        "share_expert_dim": d.size(8, 900),
        "layer_types": d.maybe(d.choices(["sliding_attention", "full_attention"], k=layers)),
        "sliding_window": 16,
        **sometimes(d, moe_num_experts=d.size(8, 40), moe_top_k=d.size(1, 8)),
        **sometimes(d, share_expert_dims=d.size(8, 900), num_attention_groups=1),
        **sometimes(d, gating=d.choice([True, "per-head", "per-element"])),
    }
    sparse = d.choices([0, 1], k=layers)
    text |= d.choice(
        [
            {},
            {"mlp_layer_types": [("dense", "sparse")[flag] for flag in sparse]},
            {"moe_layer_freq": sparse},
            {"moe_layers_enum": ",".join(str(n) for n in range(layers) if sparse[n])},
        ]
    )
    older = {"attention_other_setting": {"num_attention_heads": heads}}
    text |= d.choice([{}, older, {"num_sliding_attention_heads": heads}])
    vision = encoder(d) | {"mlp_ratio": d.choice([2.0, 8960 / 1536, 3.3])}
    vision |= sometimes(d, width=d.size(1, 12, step=96), layers=d.size(1, 3))
    return beside(d, text, vision) | d.flags("projector_bias")


@row("fuyu")
def fuyu(d):
    own = {"patch_size": d.size(4, 32), "num_channels": d.size(1, 4)}
    flat = d.decoder() | d.flags("qk_layernorm")
    text = _any_text(d, "persimmon", "persimmon", "llama")
    return own | d.choice([flat, {"text_config": text, **d.flags("tie_word_embeddings")}])


@row("got_ocr2")
def got_ocr2(d):
    vision = encoder(d) | {
        "mlp_dim": d.size(8, 3000),
        "output_channels": d.size(8, 300),
        "window_size": d.size(0, 14),
        "global_attn_indexes": d.sample(range(5), d.size(0, 3)),
        **d.flags("qkv_bias", "use_abs_pos", "use_rel_pos"),
    }
    return beside(d, _any_text(d, "qwen2"), vision)


_GIT = {"vision_config": {"num_hidden_layers": 1}, "num_key_value_heads": None, "head_dim": None}


@row("git", small=_GIT)
def git(d):
    return d.decoder() | {
        "vision_config": encoder(d),
        "num_image_with_embedding": d.maybe(d.size(1, 8)),
    }

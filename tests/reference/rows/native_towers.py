"""Types whose towers were made for one language model."""

from functools import partial

from ..draws import row, rows_by_type
from .mixtures import sometimes
from .qwen_towers import beside, qwen_vision, with_vision
from .towers import chosen_encoder, encoder, nested, rarely_null

for _whole in ("qwen4", "qwen4_moe", "qwen4_exp"):
    row(_whole)(partial(with_vision, text_type=f"{_whole}_text"))


def _text(d, model_type):
    return rows_by_type()[model_type](d)


def _sizes(d, *keys, high=900):
    return {key: d.size(8, high) for key in keys}


def _output(d, text):
    return d.choice([text["hidden_size"], d.size(8, 3000)])


def _flat_or_nested(d, config):
    text = config["text_config"]
    return {**text, **config, "text_config": None} if text and d.random() < 0.3 else config


@row("mistral_large4")
def mistral_large4(d):
    vision = chosen_encoder(d, "pixtral", "pixtral", "clip_vision_model")
    return beside(d, _text(d, "mistral_large4_text"), vision) | {
        "vision_feature_layer": d.choice([-1, [0, -1]]),
        "spatial_merge_size": d.size(1, 4),
        **d.flags("multimodal_projector_bias"),
    }


@row("gemma4_unified", small={"vision_config": None, "audio_config": None})
def gemma4_unified(d):
    vision = _sizes(d, "mm_embed_dim", "mm_posemb_size", "output_proj_dims")
    vision |= {"patch_size": d.size(4, 32), "pooling_kernel_size": d.size(1, 4)}
    audio = _sizes(d, "audio_embed_dim") | sometimes(d, output_proj_dims=d.size())
    return beside(d, _text(d, "gemma4_unified_text"), vision) | {"audio_config": d.maybe(audio)}


@row("minimax_m3_vl", small={"projector_hidden_size": 32})
def minimax_m3_vl(d):
    vision = encoder(d) | {"temporal_patch_size": d.size(1, 3), "spatial_merge_size": d.size(1, 3)}
    return beside(d, _text(d, "minimax_m3_vl_text"), vision) | _sizes(d, "projector_hidden_size")


@row("glm5_next", small={"vision_config": {"out_hidden_size": 48}})
def glm5_next(d):
    text = _text(d, "glm5_next_text")
    vision = qwen_vision(d, text) | _sizes(d, "projection_intermediate_size")
    return _flat_or_nested(d, beside(d, text, vision))


@row("lfm3_vl", small={"vision_config": {"num_key_value_heads": 1}})
def lfm3_vl(d):
    layers = d.size(1, 6)
    vision = encoder(d) | {
        "num_hidden_layers": layers,
        "layer_types": d.maybe(d.choices(["conv", "full_attention"], k=layers)),
        "num_key_value_heads": d.choice([1, 2]),
        "in_channels": d.size(1, 4),
        **{key: d.size(1, 3) for key in ("spatial_merge_size", "temporal_patch_size")},
        "conv_kernel_size": d.choice([1, 3, 5]),
    }
    config = beside(d, nested(d, d.choice(["lfm3", "lfm2"])), vision)
    return config | _sizes(d, "projector_hidden_size") | d.flags("projector_bias")


@row("inkling_mm_model")
def inkling_mm_model(d):
    vision = {
        "patch_size": d.choice([40, 40, 56]),
        "temporal_patch_size": d.choice([1, 2, 2]),
        d.choice(["n_layers", "num_hidden_layers"]): d.choice([1, 2, 7, 9]),
    }
    published = {"patch_size": 40, "temporal_patch_size": 2, "n_channels": 3, "n_layers": 4}
    config = beside(d, _text(d, "inkling_text"), d.choice([vision, published]))
    return config | {"audio_config": _sizes(d, "n_mel_bins", "mel_vocab_size", high=200)}


def _inkling2(d, text_type):
    text = _text(d, text_type)
    vision = encoder(d) | {
        "intermediate_size": d.maybe(d.size(8, 3000)),
        "mlp_ratio": d.choice([2.0, 3.3]),
        "spatial_merge_size": d.size(1, 3),
        "text_hidden_size": _output(d, text),
        **_sizes(d, "posemb_grid_size", "projection_hidden_dim", high=90),
        **d.flags("projector_bias"),
        **sometimes(d, native_patch_size=d.size(4, 32), adapter_merge_size=d.size(1, 3)),
    }
    return beside(d, text, vision)


for _whole in ("inkling2", "inkling2_loop"):
    _small = {"vision_config": {"text_hidden_size": 48}}
    row(_whole, small=_small)(partial(_inkling2, text_type=f"{_whole}_text"))

_DOTS_TOWERS = {
    "vision_config": {"pyramid_num_routed": [-1], "adapter_in_dim": 32, "adapter_out_dim": 48},
    "audio_config": {"downsample_hidden_size": 4, "adapter_input_size": 32, "adapter_out_dim": 48},
}


@row("dots3_note", small=_DOTS_TOWERS)
def dots3_note(d):
    """transformers wants the projectors' sizes to agree, so most draws keep the default ones."""
    text, layers = _text(d, "dots3_note_text"), d.size(1, 4)
    is_usual = d.random() < 0.7
    text["hidden_size"] = output = 5120 if is_usual else text["hidden_size"]
    image, sound = (1536, 1280) if is_usual else (d.size(1, 9, step=96), d.size(1, 4, step=160))
    counts = d.choices([-1, 4, 8, 12], k=layers)
    kinds = ["sparse" if count > 0 else "dense" for count in counts]
    saved = {str(n): {"num_local_experts": count} for n, count in enumerate(counts) if count > 4}
    listed = [{"pyramid_num_routed": counts}, {"mlp_layer_types": kinds, "per_layer_config": saved}]
    vision = _sizes(d, "intermediate_size", "moe_intermediate_size") | {
        d.choice(["hidden_size", "embed_dim"]): image,
        d.choice(["num_attention_heads", "num_heads"]): d.choice([2, 4]),
        "patch_size": d.size(4, 32),
        "num_local_experts": d.size(4, 9),
        "adapter_in_dim": image,
        "adapter_out_dim": output,
        **d.flags(d.choice(["attention_bias", "use_bias"])),
        **({"num_hidden_layers": layers, **d.choice(listed)} if d.random() < 0.7 else {}),
    }
    older = {"d_model": sound, "encoder_layers": 1, "num_mel_bins": d.size()}
    audio = _sizes(d, "feature_size", "downsample_hidden_size", "intermediate_size", high=200) | {
        "hidden_size": sound,
        "num_hidden_layers": d.size(0, 3),
        d.choice(["adapter_input_size", "whisper_adapter_in_dim"]): sound,
        d.choice(["adapter_out_dim", "whisper_adapter_out_dim"]): output,
        **d.flags("attention_bias"),
        **sometimes(d, whisper_config=older),
    }
    return _flat_or_nested(d, beside(d, text, vision) | {"audio_config": audio})


@row("gemma3n", small={"audio_config": {"conf_num_hidden_layers": 1}})
def gemma3n(d):
    def pairs():
        return [[d.size(1, 4), d.size(1, 4)] for _ in range(2)]

    audio = _sizes(d, "hidden_size", "vocab_size") | {
        "input_feat_size": d.size(32, 200),
        "conf_num_hidden_layers": d.size(0, 3),
        "conf_num_attention_heads": d.size(1, 8),
        "conf_conv_kernel_size": d.size(1, 9),
        "sscp_conv_channel_size": [d.size(), d.size()],
        "sscp_conv_kernel_size": pairs(),
        "sscp_conv_stride_size": pairs(),
    }
    config = beside(d, _text(d, "gemma3n_text"), _sizes(d, "hidden_size", "vocab_size"))
    return config | {"audio_config": rarely_null(d, audio)}


_PHI_TOWERS = {"vision_config": {"num_hidden_layers": 0}, "audio_config": {"num_blocks": 0}}


@row("phi4_multimodal", small=_PHI_TOWERS)
def phi4_multimodal(d):
    widths = ("ext_pw_out_channel", "depthwise_separable_out_channel", "nemo_conv_channels")
    audio = _sizes(
        d, "hidden_size", "intermediate_size", "input_size", "bias_max_distance", *widths
    )
    audio |= {
        key: d.size(1, 4) for key in ("depthwise_multiplier", "downsample_rate", "kernel_size")
    }
    audio |= {
        "num_blocks": d.size(0, 3),
        "num_attention_heads": d.size(1, 8),
        "time_reduction": d.choice([2, 4, 8, 12]),
        **d.flags("bias_symmetric"),
    }
    return d.decoder() | {"vision_config": encoder(d), "audio_config": audio}


_EMU_TOKENS = {"vocabulary_map": {"<image>": 1}}
_AUTOENCODER = {"base_channels": 32, "channel_multiplier": [1], "codebook_size": 8}


@row("emu3", small={"vq_config": _AUTOENCODER, **_EMU_TOKENS})
def emu3(d):
    channels = ("embed_dim", "latent_channels", "in_channels", "out_channels")
    autoencoder = {key: d.size(1, 6) for key in channels} | {
        **_sizes(d, "codebook_size", "hidden_size"),
        "base_channels": d.size(1, 4, step=32),
        "channel_multiplier": d.choices([1, 2, 4], k=d.size(1, 3)),
        "num_res_blocks": d.size(1, 2),
        "attn_resolutions": d.sample(range(4), d.size(0, 2)),
        "temporal_downsample_factor": d.choice([1, 2, 4, 6]),
        **d.flags("double_latent"),
    }
    return beside(d, d.decoder(), autoencoder, "vq_config") | _EMU_TOKENS

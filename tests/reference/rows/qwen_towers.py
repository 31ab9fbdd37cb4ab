from functools import partial

from ..draws import row, rows_by_type
from .mixtures import sometimes
from .towers import encoder, nested, rarely_null


def _text(d, model_type):
    return rows_by_type()[model_type](d)


def mrope(*sizes):
    return {"rope_parameters": {"rope_type": "default", "rope_theta": 1e4, "mrope_section": sizes}}


def _window(d):
    return [d.size(1, 3), d.size(1, 3)]


def beside(d, text, vision, section="vision_config"):
    return {
        "text_config": rarely_null(d, text),
        section: rarely_null(d, vision),
        **d.flags("tie_word_embeddings", "token_classification_bias"),
    }


def qwen_vision(d, text):
    """Each type ignores the keys of the others."""
    width = text["hidden_size"]
    return {
        "depth": d.size(0, 3),
        "embed_dim": d.size(1, 12, step=96),
        "hidden_size": d.choice([width, d.size(1, 12, step=96)]),
        "out_hidden_size": d.choice([width, d.size(8, 3000)]),
        "intermediate_size": d.size(8, 3000),
        "mlp_ratio": d.size(1, 5),
        "num_heads": d.choice([1, 2, 4]),
        "in_channels": d.size(1, 4),
        "in_chans": d.size(1, 4),
        "image_size": d.size(64, 500),
        "patch_size": d.size(4, 32),
        "temporal_patch_size": d.size(1, 3),
        "spatial_merge_size": d.size(1, 4),
        "num_position_embeddings": d.size(4, 3000),
        "deepstack_visual_indexes": d.sample(range(6), d.size(0, 4)),
        **d.flags("attention_bias"),
        **sometimes(d, num_hidden_layers=d.size(1, 3), num_attention_heads=2),
    }


def with_vision(d, text_type):
    text = _text(d, text_type)
    return beside(d, text, qwen_vision(d, text))


@row("qwen2_vl", "qwen2_5_vl", "glm4v", small={"text_config": mrope(2, 2, 2)})
def flat_or_nested(d):
    """Some configs keep the language model's keys at the top level, or at both."""
    config = with_vision(d, "qwen2")
    flat = (
        _text(d, "qwen2")
        | sometimes(d, num_key_value_heads=None)
        | {"vision_config": config["vision_config"]}
    )
    return d.choice([config, config, flat, flat | config])


for _whole, _text_type in {
    "qwen3_vl": "qwen3",
    "qwen3_vl_moe": "qwen3_moe",
    "qwen3_5": "qwen3_5_text",
    "qwen3_5_moe": "qwen3_5_moe_text",
}.items():
    row(_whole)(partial(with_vision, text_type=_text_type))


@row("kimi_k25")
def kimi_k25(d):
    text = nested(d, d.choice(["deepseek_v3", "kimi_k2", "kimi_k2", "qwen3"]))
    vision = encoder(d) | {
        "pos_emb_height": d.size(),
        "pos_emb_width": d.size(),
        "pos_emb_time": d.size(1, 6),
        "merge_kernel_size": _window(d),
    }
    return beside(d, text, vision) | {"projection_hidden_size": d.size(8, 3000)}


@row("minicpmv4_6", small={"text_config": {"model_type": "qwen3_5_text"}})
def minicpmv4_6(d):
    text = nested(d, d.choice(["qwen3_5_text", "qwen3_5_text", "qwen3_5_moe_text", "llama"]))
    return beside(d, text, encoder(d) | {"window_kernel_size": _window(d)}) | {
        "merge_kernel_size": _window(d),
        "merger_times": d.size(1, 3),
        "image_size": d.size(64, 500),
        **d.flags("drop_vision_last_layer"),
    }


@row("qwen2_audio", small={"audio_config": {"encoder_layers": 1, "d_model": 40}})
def qwen2_audio(d):
    audio = {
        "model_type": "qwen2_audio_encoder",
        "d_model": d.size(1, 12, step=80),
        "encoder_layers": d.size(0, 3),
        "encoder_attention_heads": d.choice([1, 2, 4]),
        "encoder_ffn_dim": d.size(8, 3000),
        "num_mel_bins": d.size(8, 200),
        "max_source_positions": d.size(8, 3000),
    } | sometimes(
        d,
        hidden_size=d.size(1, 12, step=80),
        num_hidden_layers=d.size(1, 3),
        intermediate_size=d.size(8, 3000),
    )
    text = nested(d, d.choice(["qwen2", "qwen2", "llama", "mixtral"]))
    return beside(d, text, audio, "audio_config")

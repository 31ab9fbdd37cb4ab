"""Qwen's models that hear, and those that speak as well."""

from ..draws import row
from .mixtures import sometimes
from .qwen_towers import beside, mrope, with_vision
from .towers import nested, rarely_null


def _audio(d, text):
    return {
        "d_model": d.size(1, 12, step=80),
        "encoder_layers": d.size(0, 3),
        "encoder_attention_heads": d.choice([1, 2, 4]),
        "encoder_ffn_dim": d.size(8, 3000),
        "num_mel_bins": d.size(8, 200),
        "downsample_hidden_size": d.size(),
        "output_dim": d.choice([(text or {}).get("hidden_size", 64), d.size(8, 3000)]),
    } | sometimes(d, num_hidden_layers=d.size(1, 3))


@row("qwen3_asr")
def qwen3_asr(d):
    text = nested(d, d.choice(["qwen3", "qwen3", "llama"]))
    return beside(d, text, _audio(d, text), "audio_config")


def _thinker(d, text_type):
    config = with_vision(d, text_type)
    (config["text_config"] or {}).pop("num_local_experts", None)  # No alias here.
    return config | {"audio_config": rarely_null(d, _audio(d, config["text_config"]))}


_DENSE = {"text_config": mrope(2, 2, 2)}
_SILENT = {"enable_audio_output": False, "talker_config": None}


@row("qwen2_5_omni_thinker", small=_DENSE)
def qwen2_5_omni_thinker(d):
    return _thinker(d, "qwen2")


@row("qwen3_omni_moe_thinker")
def qwen3_omni_moe_thinker(d):
    return _thinker(d, "qwen3_moe")


def _sizes(d, length, high=9):
    return [d.size(1, high) for _ in range(length)]


@row("qwen2_5_omni", small=_SILENT | {"thinker_config": _DENSE, "token2wav_config": None})
def qwen2_5_omni(d):
    keys = ("emb_dim", "num_embeds", "mel_dim", "enc_emb_dim", "enc_dim", "enc_se_channels")
    diffusion = {key: d.size(8, 900) for key in (*keys, "enc_attention_channels")} | {
        "hidden_size": d.size(8, 900),
        "num_hidden_layers": d.size(0, 3),
        "num_attention_heads": d.size(1, 8),
        "head_dim": d.size(1, 8, step=16),
        "ff_mult": d.size(1, 4),
        "enc_channels": [d.size(8, 300) for _ in range(5)],
        "enc_kernel_sizes": _sizes(d, 5),
        "enc_res2net_scale": d.size(1, 4),
    }
    bigvgan = {
        "mel_dim": d.size(8, 200),
        "upsample_initial_channel": d.size(64, 900),
        "resblock_kernel_sizes": _sizes(d, d.size(1, 2)),
        "upsample_rates": _sizes(d, d.size(1, 3), high=2),
        "upsample_kernel_sizes": [d.size(4, 11) for _ in range(6)],
    }
    return {
        "thinker_config": qwen2_5_omni_thinker(d),
        "talker_config": d.decoder() | {"embedding_size": d.size(8, 3000)},
        "token2wav_config": {"dit_config": diffusion, "bigvgan_config": bigvgan},
        "enable_audio_output": d.random() < 0.8,
    }


@row("qwen3_omni_moe", small=_SILENT | {"code2wav_config": None})
def qwen3_omni_moe(d):
    sizes = ("moe_intermediate_size", "shared_expert_intermediate_size")
    predictor = d.decoder() | {"num_code_groups": d.size(1, 5), "tie_word_embeddings": False}
    talker = {
        "text_config": d.decoder() | d.experts() | {key: d.size(8, 900) for key in sizes},
        "code_predictor_config": predictor,
        "thinker_hidden_size": d.size(8, 3000),
        "spatial_merge_size": 2,
        **d.flags("tie_word_embeddings"),
    }
    vocoder = d.decoder() | {
        "codebook_size": d.size(8, 3000),
        "num_quantizers": d.size(1, 16),
        "upsample_rates": _sizes(d, d.size(1, 4)),
        "upsampling_ratios": _sizes(d, d.size(1, 3)),
        "decoder_dim": d.size(64, 900),
    }
    return {
        "thinker_config": qwen3_omni_moe_thinker(d),
        "talker_config": talker,
        "code2wav_config": vocoder,
        "enable_audio_output": d.random() < 0.8,
    }

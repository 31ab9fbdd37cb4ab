"""Encoders and encoder-decoders as they are published, with the old keys that their files keep."""

import pytest

import paramlens
from paramlens.features.costs.estimate import Costs, read_usage
from paramlens.sources.configs import from_config

BASE = {
    "hidden_size": 768,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "intermediate_size": 3072,
}
DEBERTA_V3 = BASE | {
    "model_type": "deberta-v2",
    "architectures": ["DebertaV2ForSequenceClassification"],
    "relative_attention": True,
    "position_buckets": 256,
    "max_relative_positions": -1,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pos_att_type": "p2c|c2p",
    "position_biased_input": False,
    "pooler_hidden_size": 768,
    "attention_head_size": 64,
}
MODERNBERT = {"model_type": "modernbert", "global_attn_every_n_layers": 3, "local_attention": 128}
NOMIC = {
    "model_type": "nomic_bert",
    "architectures": ["NomicBertModel"],
    "activation_function": "swiglu",
    "n_embd": 768,
    "n_head": 12,
    "n_inner": 3072,
    "n_layer": 12,
    "n_positions": 8192,
    "pad_vocab_size_multiple": 64,
    **dict.fromkeys(("qkv_proj_bias", "mlp_fc1_bias", "mlp_fc2_bias", "use_rms_norm"), False),
}
GTE = {"model_type": "gte", "architectures": ["NewModel", "NewForTokenClassification"]}
MT5 = {"model_type": "mt5", "num_decoder_layers": 8, "tie_word_embeddings": False}


def stacks(width, layers, heads, ffn):
    sizes = {"layers": layers, "attention_heads": heads, "ffn_dim": ffn}
    both = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
    old = {"num_hidden_layers": layers, "max_length": 200, "num_beams": 5, "_num_labels": 3}
    return both | old | {"d_model": width, "add_bias_logits": False, "extra_pos_embeddings": 0}


OPUS = stacks(512, 6, 8, 2048) | {"decoder_vocab_size": 58101, "max_position_embeddings": 512}
LARGE = stacks(1024, 12, 16, 4096)


@pytest.mark.parametrize(
    ("config", "total"),
    # As people report them for DeBERTa-v3 base with two labels, ModernBERT base, nomic-embed-text
    # v1.5, arctic-embed-m v2.0, mT5 small, OPUS-MT, NLLB 600M, mBART-50, XGLM 564M and GPT-1.
    [
        (DEBERTA_V3, 184_423_682),
        (MODERNBERT, 149_655_232),
        (NOMIC, 136_731_648),
        (GTE | {"pack_qkv": True, "position_embedding_type": "rope"}, 305_368_320),
        (MT5, 300_176_768),
        (OPUS | {"model_type": "marian", "static_position_embeddings": True}, 74_410_496),
        (LARGE | {"model_type": "m2m_100", "vocab_size": 256_206}, 615_073_792),
        (LARGE | {"model_type": "mbart", "vocab_size": 250_054}, 610_879_488),
        ({"model_type": "xglm"}, 564_463_616),
        ({"model_type": "openai-gpt", "n_ctx": 512, "n_special": 0}, 116_534_784),
    ],
    ids=lambda value: value["model_type"] if isinstance(value, dict) else "",
)
def test_the_total_is_the_published_one_with_no_warning(config, total):
    model = from_config(config)
    assert (model.inventory.total, model.blueprint.warnings) == (total, ())


@pytest.mark.parametrize(
    "change",
    [
        {"moe_every_n_layers": 2, "activation_function": "gelu"},
        {"qkv_proj_bias": True},
        {"activation_function": "gelu"},
    ],
)
def test_nomic_s_other_designs_are_refused_by_key(change):
    with pytest.raises(paramlens.ModelError, match=next(iter(change))):
        paramlens.count(NOMIC | change)


def costs(config):
    model = from_config(config)
    return Costs(model, read_usage(model))


@pytest.mark.parametrize(
    ("config", "named"),
    [
        (DEBERTA_V3, "distances"),
        ({"model_type": "big_bird"}, "block-sparse"),
        ({"model_type": "bigbird_pegasus"}, "block-sparse"),
    ],
)
def test_attention_that_we_do_not_model_withholds_the_costs(config, named):
    assert costs(config).running is None
    assert named in costs(config).withheld


@pytest.mark.parametrize(
    ("config", "windows"),
    [
        (MODERNBERT, {0: 8, 129: 14}),
        ({"model_type": "t5gemma", "encoder": {"sliding_window": 10}}, {0: 13, 21: 13}),
        (
            {"model_type": "t5gemma2", "encoder": {"text_config": {"sliding_window": 10}}},
            {0: 4, 10: 22},
        ),
    ],
)
def test_an_encoder_s_window_reaches_both_ways(config, windows):
    attention = costs(config).running.attention
    assert {a.window: a.layers for a in attention if a.kind == "encoder"} == windows

"""Models with towers, spelled as their publishers spell them, which random configs are not."""

import json

import pytest

from paramlens import ModelError
from paramlens.features.export.formats import export
from paramlens.sources.configs import from_config

_KEYS = ("hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads",
         "num_key_value_heads", "vocab_size")  # fmt: skip


def sizes(model_type, *numbers, **more):
    return {"model_type": model_type, **dict(zip(_KEYS, numbers, strict=False)), **more}


ASR = {
    "audio_config": {
        "model_type": "qwen3_asr_audio_encoder",
        "d_model": 896,
        "encoder_ffn_dim": 3584,
        "encoder_layers": 18,
        "output_dim": 1024,
    },
    "text_config": sizes("qwen3", 1024, 3072, 28, 16, 8, 151_936, tie_word_embeddings=True),
}
# The totals are those that people report for the released models.
PUBLISHED = {
    # Its top level keeps the first PaliGemma's sizes.
    "paligemma": (3_032_242_416, {
        "hidden_size": 2048,
        "vocab_size": 257_152,
        "projection_dim": 2304,
        "text_config": sizes("gemma2", 2304, 9216, 26, 8, 4, 257_216),
        "vision_config": sizes(
            "siglip_vision_model", 1152, 4304, 27, 16, patch_size=14, vision_use_head=False
        ),
    }),
    # transformers would ignore all of this layout.
    "qwen3_asr": (782_426_112, {"thinker_config": ASR}),
    # One size under two names.
    "lfm2_vl": (450_822_656, {
        "text_config": sizes(
            "lfm2", 1024, 6656, 16, 16, 8, block_ff_dim=6656, full_attn_idxs=[2, 5, 8, 10, 12, 14]
        ),
        "vision_config": {"model_type": "siglip2_vision_model", "vision_use_head": False},
    }),
    "fuyu": (9_408_238_592, {"qk_layernorm": True, "text_config": {"model_type": "persimmon"}}),
    # transformers' own count. The Hub's is 32 more: the files also hold a rotary table.
    "qwen2_5_omni": (10_732_225_408, {
        "architectures": ["Qwen2_5OmniModel"],
        "thinker_config": {"vision_config": {"embed_dim": 1280, "hidden_size": 1280}},
        "talker_config": sizes("qwen2_5_omni_talker", 896, 18_944, 24, 12, 4),
        "token2wav_config": {"dit_config": {"depth": 22, "dim": 1024, "heads": 16}},
    }),
}  # fmt: skip


@pytest.mark.parametrize("model_type", PUBLISHED)
def test_counted_and_exported_without_warnings(model_type):
    total, config = PUBLISHED[model_type]
    model = from_config({"model_type": model_type, **config})
    assert (model.inventory.total, model.blueprint.warnings) == (total, ())
    assert from_config(json.loads(export(model, "transformers").text)).inventory.total == total


def test_qwen3_asr_is_exported_in_the_layout_that_transformers_reads():
    model = from_config({"model_type": "qwen3_asr", "thinker_config": ASR}).replace({"width": 512})
    assert any("read from thinker_config" in note for note in model.blueprint.notes)
    written = json.loads(export(model, "transformers").text)
    assert "thinker_config" not in written
    assert written["text_config"]["hidden_size"] == written["audio_config"]["output_dim"] == 512


@pytest.mark.parametrize(
    ("model_type", "section", "key", "value"),
    [
        ("gemma3n", "vision_config", "architecture", "resnet50"),
        ("gemma3n", "vision_config", "model_args", {"channel_multiplier": 2}),
        ("qwen3_asr", "thinker_config", "classify_num", 5000),
        ("inkling_mm_model", "vision_config", "n_layers", 5),
        ("step3p7", "text_config", "per_layer_config", {"0": {"intermediate_size": 8}}),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(model_type, section, key, value):
    with pytest.raises(ModelError, match=f"{section}.{key}"):
        from_config({"model_type": model_type, section: {key: value}})

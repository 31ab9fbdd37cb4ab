"""dots3 Note. The later layers of its image encoder have experts, and not all equally many."""

from ..model import fields as f
from ..model.blocks.attention import HEAD_NORMS
from ..model.blocks.compose import group, layers, named, only_in, tower, when
from ..model.blocks.decoder import FINAL_NORM, NORMS
from ..model.blocks.feed_forward import EXPERTS, FEED_FORWARD
from ..model.blocks.towers import (
    ENCODER_STYLE,
    INPUT_NORM,
    MULTIMODAL,
    UNSPLIT_ATTENTION,
    flat_or_nested,
    patch_matrix,
    text_only_unless_named,
)
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Elsewhere, Field
from ..model.family import Family
from ..model.patterns import each_layer, mask_of
from ..model.readers import Fields, Flag, Read, Size, Tower
from ._projectors import (
    audio_output,
    image_output,
    input_norm,
    merge_side,
    two_matrices,
    with_output,
)
from ._qwen_audio import SUBSAMPLED, SUBSAMPLING, SUBSAMPLING_FIELDS, subsampled
from ._tying import TIED_AT_TOP
from .dots3_note_text import dots3_note_text
from .whisper import AUDIO_LAYERS, mel_bins

_input = Field[int]("projector_input")
_COUNTS, _KINDS, _OVERRIDES = "pyramid_num_routed", "mlp_layer_types", "per_layer_config"
_USUAL_COUNTS = [0] * 25 + [*range(4, 65, 4), 64]


def _experts_by_layer(config: Config) -> list[int]:
    """0 for a dense layer. A saved config lists the kinds, and overrides the count by layer."""
    counts, usual = config.sizes(_COUNTS, low=-1), config.size("num_local_experts")
    kinds = config.texts(_KINDS, ("dense", "sparse"))
    if counts is None:
        counts = _USUAL_COUNTS if kinds is None else [usual * (kind == "sparse") for kind in kinds]
    counts = [max(count, 0) for count in each_layer(config, _KINDS if kinds else _COUNTS, counts)]
    if not config.find(_OVERRIDES):
        return counts
    saved = config.section(_OVERRIDES)
    for layer in map(saved.section, saved.data):
        if layer.data.keys() - {"num_local_experts", "num_experts_per_tok"}:
            config.reject(_OVERRIDES, "may only set a layer's number of experts")
    own = {key.lstrip("0") or "0": saved.section(key).data for key in saved.data}
    return [
        count and Config(own.get(str(n), {}), path=saved.path).size("num_local_experts", usual)
        for n, count in enumerate(counts)
    ]


_VISION: Fields = {
    **ENCODER_STYLE,
    f.width: Size(("embed_dim", "hidden_size")),
    f.layers: Size("num_hidden_layers"),
    f.heads: Size(("num_heads", "num_attention_heads")),
    f.ffn: Size("intermediate_size"),
    f.channels: Size("num_channels"),
    f.patch: Size("patch_size"),
    **dict.fromkeys((f.qkv_bias, f.output_bias), Flag(("use_bias", "attention_bias"))),
    f.ffn_bias: Flag("mlp_bias"),
    f.gated: 1,
    f.norm: "rms",
    f.experts: Read(lambda config: sum(_experts_by_layer(config))),
    f.expert_layers: Read(lambda config: mask_of(_experts_by_layer(config))),
    f.expert_ffn: Size("moe_intermediate_size"),
    _input: Size("adapter_in_dim"),
    merge_side: Size("adapter_merge_size"),
}
_IMAGE_ENCODER = group(
    patch_matrix(bias=True),
    INPUT_NORM,
    layers(UNSPLIT_ATTENTION, HEAD_NORMS, only_in(~f.expert_layers, FEED_FORWARD), NORMS),
    when(f.experts, named("all_layers", EXPERTS, label="All expert layers together")),
    FINAL_NORM,
)
_MERGED = _input * merge_side * merge_side


def _whisper_size(older: str, name: str) -> Read:
    return Read(lambda config: config.nested_size("whisper_config", older, name, low=0))


_AUDIO: Fields = {
    **ENCODER_STYLE,
    **SUBSAMPLING_FIELDS,
    subsampled: Size("conv_output_size", SUBSAMPLED),
    f.width: _whisper_size("d_model", "hidden_size"),
    f.layers: _whisper_size("encoder_layers", "num_hidden_layers"),
    f.ffn: _whisper_size("encoder_ffn_dim", "intermediate_size"),
    mel_bins: _whisper_size("num_mel_bins", "feature_size"),
    f.heads: 1,  # However many heads share the width, the tensors are the same.
    **dict.fromkeys((f.qkv_bias, f.output_bias), Flag("attention_bias")),
    f.gated: 1,
    f.norm: "rms",
    _input: Size(("whisper_adapter_in_dim", "adapter_input_size")),
}
_AUDIO_ENCODER = group(SUBSAMPLING, AUDIO_LAYERS, FINAL_NORM)
_AUDIO_OUTPUT = Elsewhere(audio_output)
_AUDIO_KEYS = ("whisper_adapter_out_dim", "adapter_output_size", "adapter_out_dim")


def _nest_text(draft: Draft) -> None:
    """transformers fails on a flat config that sizes its layers one by one."""
    if draft.text is draft.data:
        outer = [key for key in draft.text if key.startswith(("vision", "image", "video", "audio"))]
        draft.data = {key: draft.text.pop(key) for key in (*outer, "model_type")}
        draft.drop("text_config")
        draft.data |= {"tie_word_embeddings": bool(draft.values[f.tied]), "text_config": draft.text}


_BODY = with_output(
    MULTIMODAL.changed(write=_nest_text), image_output, "vision_config", "adapter_out_dim"
)


def _adapt(family: Family, config: Config) -> Family:
    return text_only_unless_named(flat_or_nested(family, config), config)


dots3_note = with_output(_BODY, audio_output, "audio_config", _AUDIO_KEYS).derive(
    "dots3_note",
    "dots3 Note",
    text=dots3_note_text,
    fields={
        **TIED_AT_TOP,
        f.vision: Tower("vision_config", _VISION),
        f.audio: Tower("audio_config", _AUDIO),
    },
    towers=group(
        tower(f.vision, "Vision", _IMAGE_ENCODER),
        tower(
            f.vision,
            "Projector",
            input_norm(_input),
            two_matrices(_MERGED, _MERGED, Elsewhere(image_output)),
            name="projector",
        ),
        tower(f.audio, "Audio", _AUDIO_ENCODER),
        tower(
            f.audio,
            "Projector",
            input_norm(_input),
            two_matrices(_input, _AUDIO_OUTPUT, _AUDIO_OUTPUT),
            name="audio_projector",
        ),
    ),
    adapt=_adapt,
)

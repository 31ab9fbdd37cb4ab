"""Molmo 2. Its projector pools patches by attention, and its token table has extra rows."""

from ..model import fields as f
from ..model.blocks.attention import (
    ATTENTION,
    KEY,
    KEY_SIZE,
    OUTPUT,
    QUERY,
    QUERY_SIZE,
    VALUE,
    key_norm,
    query_norm,
)
from ..model.blocks.compose import as_input, group, linear, tower, using, weights
from ..model.blocks.towers import ENCODER_LAYERS, IMAGE_ENCODER, MULTIMODAL, patch_matrix, positions
from ..model.config import Config
from ..model.expressions import Elsewhere, Field, Values, choose
from ..model.family import Family
from ..model.layers import LAST, SECOND
from ..model.readers import Fields, Flag, Read, Size, Tower, omit
from ._decoders import decoder
from ._image_encoders import height_and_width
from ._projectors import image_output, with_output

_norms_heads, _extra_tokens = Field[int]("norms_each_head"), Field[int]("extra_tokens")
_patches, _taps = Field[int]("patches"), Field[int]("taps")
_adapter = Field[Values]("projector")
_OLD_SECTION = "vit_config"
_PATCH = ("image_patch_size", "patch_size")


def _count_patches(config: Config) -> int:
    stated = ("image_num_pos", "num_position_embeddings")
    if not config.is_null(stated):
        return config.size(stated)
    height, width = height_and_width(config, ("image_default_input_size", "image_size"), 378)
    return height // config.size(_PATCH) * (width // config.size(_PATCH))


def _tapped(adapter: Config) -> list[int]:
    """The tower's layers that the projector reads, side by side."""
    layers = adapter.sizes(("vit_layers", "vision_feature_layer"), low=-1000)
    return layers or [24, 18]


_HEADS: Fields = {
    f.heads: Size("num_attention_heads"),
    f.kv_heads: Size("num_key_value_heads"),
    f.head_dim: Size("head_dim"),
    f.qkv_bias: Flag("attention_bias"),
    f.output_bias: Flag("attention_bias"),
}
_VISION: Fields = {
    **omit(IMAGE_ENCODER, f.image),
    **_HEADS,
    f.patch: Size(_PATCH),
    _patches: Read(_count_patches),
}
_ADAPTER: Fields = {
    **_HEADS,
    f.width: Size("hidden_size"),
    f.ffn: Size("intermediate_size"),
    f.ffn_bias: Flag("mlp_bias"),
    _taps: Read(lambda config: len(_tapped(config))),
}
_POOLING = group(using(group(QUERY, KEY, VALUE), {f.width: _taps * f.width}), OUTPUT)
_NETWORK = group(
    linear("ffn.gate", "Gate", "ffn", f.width, f.ffn, f.ffn_bias),
    linear("ffn.up", "Up", "ffn", f.width, f.ffn, f.ffn_bias, step=SECOND),
    linear("ffn.down", "Down", "ffn", f.ffn, Elsewhere(image_output), step=LAST),
)


def _adapt(family: Family, config: Config) -> Family:
    """The first configs describe a whole ViT, which is built only up to the last layer read."""
    if config.get(_OLD_SECTION) is None:
        return family
    sections = family.facts.sections
    config.facts = family.facts._replace(
        sections={**sections, _OLD_SECTION: sections["vision_config"]}
    )
    name = _OLD_SECTION if config.get("vision_config") is None else "vision_config"
    depth = config.section(name).size("num_hidden_layers")
    kept = max(layer % depth for layer in _tapped(config.section("adapter_config"))) + 1
    vision = Tower(name, {**_VISION, f.layers: kept})
    return family._replace(facts=config.facts).changed(fields={f.vision: vision})


_TEXT = decoder.derive(
    "molmo2_text",
    "Molmo 2",
    fields={
        f.output_bias: 0,
        _norms_heads: Read(lambda config: config.text("qk_norm_type", "qwen3") == "qwen3"),
        _extra_tokens: Size("additional_vocab_size", low=0),
    },
    attention=group(
        ATTENTION,
        query_norm(choose(_norms_heads, f.head_dim, QUERY_SIZE)),
        key_norm(choose(_norms_heads, f.head_dim, KEY_SIZE)),
    ),
)
_EXTRA_ROWS = weights(
    "embedding.extra_tokens", "Image markers", "token_embedding", _extra_tokens, f.width
)

molmo2 = with_output(MULTIMODAL, image_output, "adapter_config", "text_hidden_size").derive(
    "molmo2",
    "Molmo 2",
    text=_TEXT,
    fields={
        f.tied: 0,  # transformers never ties this head, whatever the config says.
        f.vision: Tower("vision_config", _VISION),
        _adapter: Tower("adapter_config", _ADAPTER),
    },
    towers=group(
        as_input(_EXTRA_ROWS),
        tower(f.vision, "Vision", patch_matrix(bias=True), positions(_patches), ENCODER_LAYERS),
        tower(_adapter, "Projector", _POOLING, _NETWORK),
    ),
    adapt=_adapt,
)

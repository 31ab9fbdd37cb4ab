"""The image encoders that a vision_config's own model_type chooses among."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, FUSED_ATTENTION
from ..model.blocks.compose import as_input, group, layers, named, scale_after, tower, weights, when
from ..model.blocks.decoder import FFN_NORM, FINAL_NORM, NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import (
    ENCODER_LAYERS,
    IMAGE_ENCODER,
    INPUT_NORM,
    PATCHES,
    normed_layers,
    patch_matrix,
    positions,
)
from ..model.config import Config
from ..model.expressions import Field
from ..model.family import Family
from ..model.layers import Block
from ..model.readers import Fields, Flag, Size, Tower
from ..model.registry import Names
from ._decoders import NO_BIASES

CLASS_TOKEN = as_input(weights("class_token", "Class token", "tower", f.width, term="class"))
CLIP = group(
    patch_matrix(),
    CLASS_TOKEN,
    positions(PATCHES + 1),
    normed_layers(ENCODER_LAYERS),
)
_pools = Field[int]("pools")
POOLING = named(
    "pooling",
    weights("probe", "Probe", "tower", f.width),
    FUSED_ATTENTION,
    FEED_FORWARD,
    FFN_NORM,
    label="Pooling",
)
_patches = Field[int]("patches")
SIGLIP = group(patch_matrix(bias=True), positions(_patches), ENCODER_LAYERS, FINAL_NORM)
SIGLIP_FIELDS: Fields = {**IMAGE_ENCODER, _patches: PATCHES}
_POOLED = group(SIGLIP, when(_pools, POOLING))
_POOLS: Fields = {_pools: Flag("vision_use_head", True)}
LAYER_SCALES = group(
    scale_after("attention", "attention.result_scale", "Result scale", "result_scale"),
    scale_after("ffn", "ffn.result_scale", "Result scale", "result_scale"),
)
SCALED_LAYERS = layers(ATTENTION, FEED_FORWARD, NORMS, LAYER_SCALES)
_ENCODERS: dict[str, tuple[Fields, Block]] = {
    "clip_vision_model": ({}, CLIP),
    "siglip_vision_model": ({**_POOLS, _patches: PATCHES}, _POOLED),
    "siglip2_vision_model": ({**_POOLS, f.image: 0, _patches: Size("num_patches")}, _POOLED),
    "pixtral": (
        {**NO_BIASES, f.image: 0, f.gated: 1, f.norm: "rms"},
        group(patch_matrix(), INPUT_NORM, ENCODER_LAYERS),
    ),
}


def with_chosen_encoder(family: Family, config: Config) -> Family:
    """The family's own `towers` are its projector."""
    usual = family.facts.sections["vision_config"]["type"]
    fields, body = _ENCODERS[config.section("vision_config").text("model_type", usual, _ENCODERS)]
    return family.changed(
        fields={f.vision: Tower("vision_config", {**IMAGE_ENCODER, **fields})},
        towers=group(tower(f.vision, "Vision", body), family.towers),
    )


def ffn_by_ratio(config: Config, width: int) -> int:
    ratio = config.get("mlp_ratio") if config.find("mlp_ratio") else config.default("mlp_ratio")
    if not isinstance(ratio, int | float) or not 0 < ratio <= 1000:
        config.reject("mlp_ratio", "must be a number above 0, up to 1,000")
    return int(width * ratio)


def height_and_width(config: Config, names: Names, default: int) -> list[int]:
    """A square may be given by one side."""
    if not isinstance(config.get(names), list):
        return [default if config.get(names) is None else config.size(names)] * 2
    sides = config.sizes(names, low=1) or []
    if len(sides) != 2:
        config.reject(config.find(names) or "", "must hold a height and a width")
    return sides

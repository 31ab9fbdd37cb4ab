"""The image encoders that a vision_config's own model_type chooses among, and their parts."""

from typing import NamedTuple

from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.compose import Amount, Block, as_role, group, linear, named, norm, weights, when
from ..model.blocks.decoder import FFN_NORM, FINAL_NORM
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import ENCODER_LAYERS, ENCODER_STYLE
from ..model.config import Config
from ..model.fields import Fields, Flag, Size, with_defaults
from ..model.values import Follows, Values

FIELDS = ENCODER_STYLE | {
    "width": Size("hidden_size", 768),
    "layers": Size("num_hidden_layers", 12),
    "heads": 1,  # Attention is width × width however it is split.
    "ffn": Size("intermediate_size", 3072),
    "channels": Size("num_channels", 3),
    "image": Size("image_size", 224),
    "patch": Size("patch_size", 16),
    "patches": Follows(lambda v: (v["image"] // v["patch"]) ** 2),
}


def patch_matrix(bias: bool = False) -> Block:
    return linear(
        "patches", "Patch", "tower", lambda v: v["channels"] * v["patch"] ** 2, "width", bias
    )


def positions(*rows: Amount) -> Block:
    return weights("positions", "Position table", "tower", *rows, "width")


def image_width(v: Values) -> int:
    return int(v["vision"]["width"])


def projector(*blocks: Block) -> Block:
    """What joins the tower to the language model, built from the latter's values."""
    return as_role("tower", named("projector", *blocks, label="Projector"))


def normed_layers(*blocks: Block) -> Block:
    return group(norm("input_norm", "Input norm"), *blocks, FINAL_NORM)


CLIP_BODY = group(
    patch_matrix(),
    weights("class_token", "Class token", "tower", "width"),
    positions(lambda v: v["patches"] + 1),
    normed_layers(ENCODER_LAYERS),
)
_POOLING = named(
    "pooling",
    weights("probe", "Probe", "tower", "width"),
    FUSED_ATTENTION,
    FEED_FORWARD,
    FFN_NORM,
    label="Pooling",
)


class Encoder(NamedTuple):
    fields: Fields
    body: Block


ENCODERS = {
    "clip_vision_model": Encoder(with_defaults(FIELDS, patch=32), CLIP_BODY),
    "siglip_vision_model": Encoder(
        FIELDS | {"pools": Flag("vision_use_head", True)},
        group(
            patch_matrix(bias=True),
            positions("patches"),
            ENCODER_LAYERS,
            FINAL_NORM,
            when("pools", _POOLING),
        ),
    ),
    "pixtral": Encoder(
        with_defaults(FIELDS, width=1024, layers=24, ffn=4096)
        | {"image": 0, "qkv_bias": 0, "output_bias": 0, "ffn_bias": 0, "gated": 1, "norm": "rms"},
        group(patch_matrix(), norm("input_norm", "Input norm"), ENCODER_LAYERS),
    ),
}


def chosen_encoder(config: Config, default: str, **if_absent: int) -> Encoder:
    """`if_absent` are the defaults without any vision_config. A sparse one takes its type's."""
    encoder = ENCODERS[config.section("vision_config").text("model_type", default, ENCODERS)]
    if config.get("vision_config") is None:
        return encoder._replace(fields=with_defaults(encoder.fields, **if_absent))
    return encoder

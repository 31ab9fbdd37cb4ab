"""The Vision Transformer. All but its head is tower."""

from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.blocks.compose import as_role, linear, weights
from ..model.blocks.decoder import FINAL_NORM
from ..model.blocks.heads import BIASED_CLASSIFIER
from ..model.blocks.towers import ENCODER_LAYERS, ENCODER_STYLE
from ..model.config import Config
from ..model.family import USUAL_RULES, AtMost, Family, Head
from ..model.fields import Flag, Read, Size
from ..model.settings import MILLION
from ..model.values import Follows, Values

_WIDTH = Size("hidden_size", 768)


def _sides(key: str, name: str, default: int) -> dict[str, Read]:
    """One number, or a height and a width. The setting is the height, and a square stays square."""

    def both(config: Config) -> list[int]:
        if not isinstance(config.get(name), list):
            return [config.size(name, default, high=MILLION)] * 2
        sides = config.sizes(name, low=1) or []
        if len(sides) != 2 or max(sides) > MILLION:
            config.reject(name, "must be a number of pixels, or two")
        return sides

    def across(config: Config) -> int | Follows:
        height, width = both(config)
        return Follows(lambda v: v[key]) if height == width else width

    return {key: Read(lambda config: both(config)[0]), f"{key}_across": Read(across)}


def _pooled_width(config: Config) -> int | Follows:
    own = Size("pooler_output_size", 0, null=0, low=0).read(config, "pooled")
    return Follows(lambda v: v["width"]) if own in (0, _WIDTH.read(config, "width")) else own


def _patch_values(v: Values) -> int:
    return int(v["channels"] * v["patch"] * v["patch_across"])


def _positions(v: Values) -> int:
    return int((v["image"] // v["patch"]) * (v["image_across"] // v["patch_across"]) + 1)


FIELDS = ENCODER_STYLE | {
    "width": _WIDTH,
    "layers": Size("num_hidden_layers", 12),
    "heads": Size("num_attention_heads", 12),
    "head_dim": Size("head_dim", WIDTH_OVER_HEADS),
    "ffn": Size("intermediate_size", 3072),
    "qkv_bias": Flag("qkv_bias", True),
    "channels": Size("num_channels", 3),
    **_sides("image", "image_size", 224),
    **_sides("patch", "patch_size", 16),
}
_POOLER = linear("head.pooler", "Pooler", "head", "width", "pooled", bias=True)

FAMILY = Family(
    "vit",
    "ViT",
    FIELDS,
    as_role(
        "tower",
        linear("embedding.patches", "Patch", "tower", _patch_values, "width", bias=True),
        weights("embedding.class", "Class token", "tower", "width"),
        weights("embedding.positions", "Position table", "tower", _positions, "width"),
        ENCODER_LAYERS,
        FINAL_NORM,
    ),
    {
        "ViTModel": Head(_POOLER, {"pooled": Read(_pooled_width)}),
        "ViTForImageClassification": BIASED_CLASSIFIER,
    },
    (*USUAL_RULES, AtMost("patch", "image")),
)

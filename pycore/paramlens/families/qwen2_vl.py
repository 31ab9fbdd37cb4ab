from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.blocks.compose import group, tower
from ..model.family import Family
from ..model.fields import Size, with_defaults
from ..model.values import Follows
from . import llama, qwen2
from ._image_encoders import image_width, projector
from ._patch_merger import merger
from ._qwen_vision import FIELDS, LAYERS, TIED_AT_EITHER_LEVEL, Vision, video_patches

_TEXT = qwen2.FAMILY._replace(
    fields=with_defaults(
        qwen2.FIELDS, vocab=152_064, width=8192, layers=80, heads=64, kv_heads=8, ffn=29_568
    )
    | {"head_dim": WIDTH_OVER_HEADS, **llama.WHOLE_HEADS}
)
TOWER = tower("vision", "Vision", video_patches(bias=False), LAYERS)
_VISION = Vision(
    FIELDS
    | {
        "width": Size("embed_dim", 1280),
        "ffn_ratio": Size("mlp_ratio", 4),
        "ffn": Follows(lambda v: v["ffn_ratio"] * v["width"]),
    },
    group(TOWER, projector(merger(image_width, "image_output"))),
    output=("hidden_size", 3584),
)


def flat_or_nested(vision: Vision, model_type: str, title: str, prefix: str) -> Family:
    """Configs without a text_config keep the language model's keys at the top level."""
    flat, nested = (
        vision.beside(_TEXT, model_type, title, prefix, TIED_AT_EITHER_LEVEL, section)
        for section in ("", "text_config")
    )
    return nested._replace(adapt=lambda c: flat if c.get("text_config") is None else nested)


FAMILY = flat_or_nested(_VISION, "qwen2_vl", "Qwen2-VL", "Qwen2VL")

"""The Vision Transformer. All but its head is tower."""

from ..model import fields as f
from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.blocks.compose import as_input, as_tower, linear, weights
from ..model.blocks.decoder import FINAL_NORM
from ..model.blocks.heads import BIASED_CLASSIFIER
from ..model.blocks.towers import ENCODER_LAYERS, IMAGE_ENCODER
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Amount, Field
from ..model.family import USUAL_RULES, AtMost, Family, Head
from ..model.readers import Fields, Flag, Read, Size
from ..model.settings import MILLION
from ._encoders import pooled

_image_across, _patch_across = Field[int]("image_across"), Field[int]("patch_across")
_pooled = Field[int]("pooled")
_SIDES = (("image_size", f.image, _image_across), ("patch_size", f.patch, _patch_across))


def _sides(name: str, down: Field[int], across: Field[int]) -> Fields:
    """One number, or a height and a width. The setting is the height, and a square stays square."""

    def both(config: Config) -> list[int]:
        if not isinstance(config.get(name), list):
            return [config.size(name, high=MILLION)] * 2
        sides = config.sizes(name, low=1) or []
        if len(sides) != 2 or max(sides) > MILLION:
            config.reject(name, "must be a number of pixels, or two")
        return sides

    def other(config: Config) -> Amount:
        height, width = both(config)
        return down if height == width else width

    return {down: Read(lambda config: both(config)[0]), across: Read(other)}


def _pooled_width(config: Config) -> Amount:
    own = Size("pooler_output_size", null=0, low=0).read(config, _pooled)
    return f.width if own in (0, config.size("hidden_size")) else own


def _write(draft: Draft) -> None:
    v = draft.values
    for name, down, across in _SIDES:
        draft.put(name, v[down] if v[down] == v[across] else [v[down], v[across]])
    if draft.has(_pooled):
        draft.update("pooler_output_size", v[_pooled])


_POSITIONS = (f.image // f.patch) * (_image_across // _patch_across) + 1
_PATCH = f.channels * f.patch * _patch_across
_EMBEDDINGS = as_input(
    linear("embedding.patches", "Patch", "tower", _PATCH, f.width, bias=True, term="patches"),
    weights("embedding.class", "Class token", "tower", f.width, term="class"),
    weights("embedding.positions", "Position table", "tower", _POSITIONS, f.width),
)

vit = Family().derive(
    "vit",
    "ViT",
    fields={
        **IMAGE_ENCODER,
        f.heads: Size("num_attention_heads"),
        f.head_dim: Size("head_dim", WIDTH_OVER_HEADS),
        f.qkv_bias: Flag("qkv_bias"),
        **_sides(*_SIDES[0]),
        **_sides(*_SIDES[1]),
    },
    body=as_tower("vision", _EMBEDDINGS, ENCODER_LAYERS, FINAL_NORM),
    heads={
        "Model": Head(pooled(width=_pooled), {_pooled: Read(_pooled_width)}),
        "ForImageClassification": BIASED_CLASSIFIER,
    },
    rules=(*USUAL_RULES, AtMost(f.patch.name, f.image.name)),
    write=_write,
)

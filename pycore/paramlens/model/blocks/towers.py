"""A language model with image or audio towers, and the layers that most towers are made of."""

from collections.abc import Mapping

from ..family import Family, Head
from ..fields import Fields, under
from .attention import ATTENTION, ONE_PER_HEAD, WIDTH_OVER_HEADS
from .compose import Block, group, layers
from .decoder import NORMS
from .feed_forward import FEED_FORWARD

ENCODER_STYLE = {
    "kv_heads": ONE_PER_HEAD,
    "head_dim": WIDTH_OVER_HEADS,
    "qkv_bias": 1,
    "output_bias": 1,
    "ffn_bias": 1,
    "gated": 0,
    "norm": "layer",
}
"""With width, layers, heads and ffn, these are all the fields that ENCODER_LAYERS reads."""
ENCODER_LAYERS = layers(ATTENTION, FEED_FORWARD, NORMS)
WITHOUT_TOWERS = {
    "note": "The towers are left out, because the config names no class that has them. "
    "To count them, name the …ForConditionalGeneration class in architectures."
}


def with_towers(
    model_type: str,
    title: str,
    text: Family,
    fields: Fields,
    towers: Block,
    classes: Mapping[str, Head],
    section: str = "text_config",
) -> Family:
    """`text`, read from `section`, beside `towers`. `fields` are read from the top level."""
    return Family(
        model_type,
        title,
        {**under(section, text.fields), **fields},
        group(text.body, towers),
        classes,
        text.rules,
    )

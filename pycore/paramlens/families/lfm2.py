"""Liquid's LFM2: gated short convolutions, with attention in some layers."""

from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group, layers
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import decoder_classes
from ..model.blocks.hybrid import ATTENDS, MIXER, hybrid, listed_kinds
from ..model.blocks.layer_lists import depth_of, listed_among
from ..model.blocks.mixers import SHORT_CONVOLUTION
from ..model.config import LARGEST, Config
from ..model.family import Family
from ..model.fields import Flag, Read, Size, with_defaults
from ..model.values import Follows
from . import llama

_KINDS = {"conv": MIXER, ATTENDS: ATTENDS, "attention": ATTENDS}
_MULTIPLIER = "block_ffn_dim_multiplier"
_LARGEST_MULTIPLIER = 1000


def _attention_layers(config: Config) -> Follows:
    depth = depth_of(config, 32)
    if pattern := listed_kinds(config, "layer_types", depth, _KINDS):
        return Follows(lambda v: pattern.among(v["layers"], ATTENDS))
    indices = config.sizes("full_attn_idxs", low=-LARGEST)
    if indices is None:
        return Follows(lambda v: v["layers"])
    among = listed_among(indices, depth)
    return Follows(lambda v: among(v["layers"]))


def _multiplier(config: Config) -> float:
    try:
        multiplier = float(str(config.data.get(_MULTIPLIER, 1)))
    except ValueError:
        multiplier = 0
    if not 0 < multiplier <= _LARGEST_MULTIPLIER:
        config.reject(_MULTIPLIER, f"must be a number above 0 and at most {_LARGEST_MULTIPLIER}")
    return multiplier


def _ffn(config: Config) -> int:
    """The width that is built: usually two thirds of the config's, scaled and rounded up."""
    width = config.size(("block_ff_dim", "intermediate_size"), 12_288, high=10_000_000)
    if not config.flag("block_auto_adjust_ff_dim", True):
        return width
    width = 2 * width // 3
    if config.find(_MULTIPLIER) and config.get(_MULTIPLIER) is None:
        return width
    step = config.size("block_multiple_of", 256)
    return -(-int(_multiplier(config) * width) // step) * step


FIELDS = with_defaults(llama.FIELDS, vocab=65_536, context=128_000, width=2560, kv_heads=8) | {
    **llama.NO_BIASES,
    "ffn": Read(_ffn),
    "tied": Flag(("tie_embedding", "tie_word_embeddings"), True),
    "conv": Size("conv_L_cache", 3),
    "conv_bias": Flag("conv_bias", False),
    "attention_layers": Read(_attention_layers),
}

FAMILY = Family(
    "lfm2",
    "LFM2",
    FIELDS,
    hybrid(group(ATTENTION, HEAD_NORMS), SHORT_CONVOLUTION, layers(FEED_FORWARD)),
    decoder_classes("Lfm2"),
)

"""Liquid's LFM2: gated short convolutions, with attention in some layers."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.mixers import ATTENDS, MIXER, SHORT_CONVOLUTION
from ..model.config import LARGEST, Config
from ..model.draft import Draft, round_up
from ..model.patterns import LayerRule, depth_of, first, listed
from ..model.readers import Flag, Read, Size
from ._decoders import decoder
from ._layer_kinds import layers_of_kind

_KINDS = {"conv": MIXER, ATTENDS: ATTENDS, "attention": ATTENDS}
_FFN = ("block_ff_dim", "intermediate_size")
_MULTIPLIER = "block_ffn_dim_multiplier"


def _unlisted_attention(config: Config) -> LayerRule:
    indices = config.sizes("full_attn_idxs", low=-LARGEST)
    return first if indices is None else listed(indices, depth_of(config))


def _ffn(config: Config) -> int:
    """The width that is built: usually two thirds of the config's, scaled and rounded up."""
    width = config.size(_FFN, high=10_000_000)
    if not config.flag("block_auto_adjust_ff_dim"):
        return width
    width = 2 * width // 3
    if config.is_null(_MULTIPLIER):
        return width
    return round_up(int(config.number(_MULTIPLIER) * width), config.size("block_multiple_of"))


def _write(draft: Draft) -> None:
    v = draft.values
    draft.update_indices("full_attn_idxs", f.attention_layers)
    if draft.changed(f.ffn):
        draft.put(_FFN, v[f.ffn])
        draft.put("block_auto_adjust_ff_dim", False)
    for name in ("block_dim", "conv_dim", "conv_dim_out"):
        draft.update(name, v[f.width])
    draft.update("num_heads", v[f.heads])


lfm2 = decoder.derive(
    "lfm2",
    "LFM2",
    fields={
        f.ffn: Read(_ffn),
        f.tied: Flag(("tie_embedding", "tie_word_embeddings")),
        f.conv: Size("conv_L_cache"),
        f.conv_bias: Flag("conv_bias"),
        f.attention_layers: layers_of_kind(ATTENDS, _KINDS, _unlisted_attention),
    },
    attention=group(ATTENTION, HEAD_NORMS),
    mixer=SHORT_CONVOLUTION,
    norms=HYBRID_NORMS,
    write=_write,
)

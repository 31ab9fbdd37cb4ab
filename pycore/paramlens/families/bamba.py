"""Bamba: Mamba-2, with attention in the layers that it lists."""

from ..model import fields as f
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.mixers import mamba2_mixer
from ..model.config import LARGEST, Config
from ..model.draft import Draft
from ..model.expressions import Expr
from ..model.patterns import depth_of, layers_where, listed
from ..model.readers import Read
from ._decoders import decoder
from ._mamba import HYBRID_MAMBA2, WHOLE_HEADS, write_heads


def _attention_layers(config: Config) -> Expr[int]:
    indices = config.sizes("attn_layer_indices", low=-LARGEST) or ()
    return layers_where(listed(indices, depth_of(config)))


def _write(draft: Draft) -> None:
    write_heads(draft)
    draft.update_indices("attn_layer_indices", f.attention_layers)


bamba = decoder.derive(
    "bamba",
    "Bamba",
    fields={**HYBRID_MAMBA2, f.attention_layers: Read(_attention_layers)},
    mixer=mamba2_mixer(),
    norms=HYBRID_NORMS,
    rules=WHOLE_HEADS,
    write=_write,
)

"""Bamba: Mamba-2, with attention in the layers that it lists."""

from ..model import fields as f
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.mixers import mamba2_mixer
from ..model.config import LARGEST, Config
from ..model.draft import Draft
from ..model.expressions import Expr
from ..model.patterns import depth_of, layers_where, listed
from ..model.readers import Read, Size
from ._decoders import decoder
from ._mamba import HEAD_KEYS, MIXER_KEYS, WHOLE_HEADS, heads_that_fill, write_heads


def _attention_layers(config: Config) -> Expr[int]:
    indices = config.sizes("attn_layer_indices", low=-LARGEST) or ()
    return layers_where(listed(indices, depth_of(config)))


def _write(draft: Draft) -> None:
    write_heads(draft)
    draft.update_indices("attn_layer_indices", f.attention_layers)


bamba = decoder.derive(
    "bamba",
    "Bamba",
    fields={
        **MIXER_KEYS,
        **heads_that_fill("mamba_expand", *HEAD_KEYS),
        f.mixer_groups: Size("mamba_n_groups"),
        f.attention_layers: Read(_attention_layers),
    },
    mixer=mamba2_mixer(),
    norms=HYBRID_NORMS,
    rules=WHOLE_HEADS,
    write=_write,
)

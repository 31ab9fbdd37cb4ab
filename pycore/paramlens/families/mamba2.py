from ..model.blocks.heads import decoder_classes
from ..model.blocks.mixers import mamba2
from ..model.family import Family
from ..model.fields import Size, with_defaults
from . import mamba
from ._mamba import WHOLE_HEADS, heads_that_fill, pure

_BASE = with_defaults(mamba.FIELDS, vocab=32_768, width=4096, layers=64, state=128, tied=False)
FIELDS = _BASE | {
    **heads_that_fill(_BASE["width"], mamba.EXPAND, Size("num_heads", 128), Size("head_dim", 64)),
    "groups": Size("n_groups", 8),
}

FAMILY = Family("mamba2", "Mamba-2", FIELDS, pure(mamba2()), decoder_classes("Mamba2"), WHOLE_HEADS)

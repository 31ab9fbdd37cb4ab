from ..model import fields as f
from ..model.blocks.mixers import mamba2_mixer
from ..model.readers import Size
from ._mamba import WHOLE_HEADS, heads_that_fill, pure, write_heads
from .mamba import mamba

_HEAD_KEYS = ("num_heads", "head_dim")

mamba2 = mamba.derive(
    "mamba2",
    "Mamba-2",
    fields={**heads_that_fill("expand", *_HEAD_KEYS), f.mixer_groups: Size("n_groups")},
    without=[f.step_rank],
    body=pure(mamba2_mixer()),
    rules=WHOLE_HEADS,
    adapt=None,
    write=lambda draft: write_heads(draft, _HEAD_KEYS),
)

from ..model import fields as f
from ..model.blocks.decoder import SANDWICH_NORMS
from ..model.draft import Draft
from ..model.windows import Window, all_but_every
from .gemma import gemma


def _write(draft: Draft) -> None:
    if draft.changed(f.head_dim):
        draft.put("query_pre_attn_scalar", draft.values[f.head_dim])


gemma2 = gemma.derive(
    "gemma2",
    "Gemma 2",
    fields={f.heads_divide_width: 1},
    norms=SANDWICH_NORMS,
    window=Window(all_but_every(2)),
    write=_write,
    published=gemma.published,
)

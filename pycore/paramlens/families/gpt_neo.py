from collections.abc import Hashable, Sequence
from contextlib import suppress

from ..errors import ModelError
from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.config import Config
from ..model.draft import Draft
from ..model.family import Published
from ..model.patterns import Pattern
from ..model.readers import Size
from ..model.windows import Window, size_in
from ._decoders import gpt

_KEY = "attention_types"
_MOST_LISTED = 100_000


def _kinds(config: Config) -> list[str]:
    """attention_types is a list of [kinds, repeats]."""
    runs = config.get(_KEY) or [[["global", "local"], 12]]
    kinds: list[str] = []
    for run in runs if isinstance(runs, list) else [None]:
        if not isinstance(run, list) or len(run) != 2:
            config.reject(_KEY, "must be a list of kinds and how often they repeat")
        each = Config({_KEY: run[0], "repeats": run[1]})
        unit = each.texts(_KEY, ("global", "local")) or []
        room = max(_MOST_LISTED - len(kinds), 0) // max(len(unit), 1)
        kinds += unit * min(each.size("repeats", low=0), room)
    return kinds


def _write(draft: Draft) -> None:
    kinds: Sequence[Hashable] = ["global", "local"]
    with suppress(ModelError):  # No count depends on this key, so it has not been checked.
        kinds = _kinds(Config(draft.text)) or kinds
    kinds = draft.carried_on(kinds)
    pairs = kinds[:2] * (len(kinds) // 2) == kinds
    draft.put(_KEY, [[kinds[:2], len(kinds) // 2]] if pairs else [[kinds, 1]])


gpt_neo = gpt.derive(
    "gpt_neo",
    "GPT-Neo",
    fields={
        f.ffn: Size("intermediate_size", FOUR_TIMES_WIDTH),
        f.qkv_bias: 0,
        f.cache_remark: "For GPT-Neo, transformers keeps every token in the sliding layers too.",
    },
    attention=ATTENTION,
    window=Window(
        lambda config: Pattern.of(_kinds(config)).rule("local"),
        size_in("window_size"),
        reads_layer_types=False,
    ),
    write=_write,
    published=Published(stores_masks=True),
)

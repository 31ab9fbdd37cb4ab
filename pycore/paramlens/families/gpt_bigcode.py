"""SantaCoder and StarCoder: GPT-2 with one key-value head."""

from ..model.blocks.attention import ONE_PER_HEAD
from ..model.family import Family
from ..model.fields import Read
from . import _gpt, gpt2

FIELDS = gpt2.FIELDS | {
    "kv_heads": Read(lambda config: 1 if config.flag("multi_query", True) else ONE_PER_HEAD)
}

FAMILY = Family(
    "gpt_bigcode",
    "GPT-BigCode",
    FIELDS,
    gpt2.FAMILY.body,
    _gpt.classes("GPTBigCode", answers=False),
)

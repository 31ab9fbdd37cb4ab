"""SantaCoder and StarCoder: GPT-2 with one key-value head."""

from ..model import fields as f
from ..model.blocks.attention import ONE_PER_HEAD
from ..model.readers import Read
from .gpt2 import gpt2

gpt_bigcode = gpt2.derive(
    "gpt_bigcode",
    "GPT-BigCode",
    fields={f.kv_heads: Read(lambda config: 1 if config.flag("multi_query") else ONE_PER_HEAD)},
    write=lambda draft: draft.put("multi_query", draft.values[f.kv_heads] == 1),
)

from ..model import fields as f
from ..model.draft import Draft
from ..model.readers import Read
from .qwen4_moe_text import qwen4_moe_text, write_ngram_layers

_INDEXER = {k: n for k, n in qwen4_moe_text.facts.defaults.items() if k.startswith("indexer_")}
_NO_INDEXER = (
    "The config leaves out sizes of its indexer, without which transformers cannot build it. "
    "We take Qwen4 MoE’s defaults for them."
)


def _write(draft: Draft) -> None:
    write_ngram_layers(draft)
    for name in _INDEXER:
        draft.put(name, draft.get(name))


qwen4_exp_text = qwen4_moe_text.derive(
    "qwen4_exp_text",
    "Qwen4-Exp",
    defaults=_INDEXER,
    fields={f.note: Read(lambda config: None if all(map(config.find, _INDEXER)) else _NO_INDEXER)},
    write=_write,
)

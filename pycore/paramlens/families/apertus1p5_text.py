"""Apertus 1.5 reads image and sound tokens, but its head may have rows for text alone."""

from ..model import fields as f
from ..model.blocks.compose import using
from ..model.blocks.heads import DECODER_HEADS, output_table
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Expr, Field
from ..model.family import Head
from ..model.readers import Read
from .apertus import apertus

_KEY = "output_vocab_size"
_rows = Field[int]("output_vocab")


def _head_rows(config: Config) -> int | Expr[int]:
    if config.is_null(_KEY) or config.size(_KEY) >= config.size("vocab_size"):
        return f.vocab
    return config.size(_KEY)


def _constraints(draft: Draft) -> Constraints:
    if draft.has(_rows) and (rows := draft.values[_rows]) > draft.values[f.vocab]:
        yield Constraint(f.vocab, f"its head has {rows} rows", rows)


def _write(draft: Draft) -> None:
    draft.update(_KEY, draft.values[_rows] if draft.has(_rows) else draft.values[f.vocab])


_HEAD = Head(using(output_table(), {f.vocab: _rows}), {_rows: Read(_head_rows)}, ties=True)

apertus1p5_text = apertus.derive(
    "apertus1p5_text",
    "Apertus 1.5",
    heads=DECODER_HEADS | {"ForCausalLM": _HEAD},
    constraints=_constraints,
    write=_write,
)

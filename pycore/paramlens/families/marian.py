"""Marian, the design of the OPUS-MT models. Its two languages can have a vocabulary each."""

from typing import NoReturn

from ..model import fields as f
from ..model.blocks.compose import NOTHING
from ..model.blocks.decoder import token_table
from ..model.config import Config, cannot_run
from ..model.draft import Draft
from ..model.expressions import Field
from ..model.family import Family, Head
from ..model.readers import Read, Size
from ._encoders import sinusoids, write_other_heads
from ._two_stacks import stack_heads, two_stacks, with_usual_class

_SOURCE, _TARGET = "vocab_size", "decoder_vocab_size"
_source_vocab = Field[int]("source_vocab")


def _heads(heads: dict[str, Head]) -> dict[str, Head]:
    return {"MTModel": heads["ForConditionalGeneration"], **heads}


def _refuse_two_vocabularies(config: Config) -> NoReturn:
    cannot_run(
        f"{_TARGET} must equal {_SOURCE} "
        "if the two stacks share a table, or if there is only a decoder."
    )


def _adapt(family: Family, config: Config) -> Family:
    """With a table for each language, the vocab setting is the target's, which the head scores."""
    is_alike = Size(_TARGET, 0, low=0).read(config, _source_vocab) in (0, config.size(_SOURCE))
    if config.flag("share_encoder_decoder_embeddings"):
        return family if is_alike else _refuse_two_vocabularies(config)
    heads = _heads(stack_heads(sinusoids(), tokens=(token_table(rows=_source_vocab), NOTHING)))
    if is_alike:
        return family.changed(fields={_source_vocab: f.vocab}, heads=heads)
    return family.changed(
        fields={f.vocab: Size(_TARGET), _source_vocab: Size(_SOURCE)},
        heads=heads | {"ForCausalLM": Head(NOTHING, {f.vocab: Read(_refuse_two_vocabularies)})},
    )


def _write(draft: Draft) -> None:
    write_other_heads(draft, "decoder_attention_heads")
    draft.update(_TARGET, draft.values[f.vocab])


marian = two_stacks.derive(
    "marian",
    "Marian",
    without=[f.positions],
    heads=_heads(stack_heads(sinusoids())),
    adapt=lambda family, config: with_usual_class(_adapt(family, config), config),
    write=_write,
)

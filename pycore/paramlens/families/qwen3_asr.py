"""Qwen3-ASR: any decoder, and Qwen3-Omni's audio encoder."""

from ..model import fields as f
from ..model.blocks.towers import MULTIMODAL
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Field
from ..model.family import Family
from ..model.readers import unsupported
from ._projectors import audio_output, with_output
from ._qwen_audio import AUDIO, AUDIO_TOWER
from ._thinkers import THINKER, as_thinker
from ._tying import TIED_AT_TOP
from .qwen3 import qwen3

_ENCODER = "qwen3_asr_encoder"
_LAYOUT_NOTE = (
    f"The sizes are read from {THINKER}, as the publisher’s code reads them. "
    "transformers ignores that section, and would build its default sizes."
)
_BODY = with_output(MULTIMODAL, audio_output, "audio_config", "output_dim")


def _adapt(family: Family, config: Config) -> Family:
    """transformers would ignore the publisher's own layout, and build its default sizes."""
    if config.get("text_config") is not None or config.get(THINKER) is None:
        config.section("audio_config").text("model_type", _ENCODER, (_ENCODER,))
        return family
    config.facts = family.facts._replace(sections={THINKER: {"type": "qwen3_asr"}})
    aligner = unsupported("classify_num")
    original = as_thinker(
        family.changed(text=qwen3, rules=qwen3.rules, fields=aligner, without=[f.tied])
    )
    original = original.changed(fields={Field[str]("layout_note"): _LAYOUT_NOTE})
    return original._replace(facts=config.facts, write=_write_original)


def _write_original(draft: Draft) -> None:
    """In transformers' layout."""
    audio = draft.data.pop(THINKER).get("audio_config") or {}
    audio |= {"model_type": _ENCODER, "output_dim": draft.values[audio_output]}
    draft.text["model_type"] = qwen3.model_type
    draft.data |= {"text_config": draft.text, "audio_config": audio}


qwen3_asr = _BODY.derive(
    "qwen3_asr",
    "Qwen3-ASR",
    fields={**TIED_AT_TOP, f.audio: AUDIO, f.needs_padding_token: 1},
    towers=AUDIO_TOWER,
    adapt=_adapt,
)

"""Lara Mini: gated delta nets, sliding windows and full attention, all with experts."""

from ..model import fields as f
from ..model.blocks.compose import NOTHING
from ..model.blocks.mixers import ATTENDS, KINDS, MIXER
from ..model.config import Config
from ..model.patterns import Pattern, listed_kinds
from ..model.readers import Read, Size
from ..model.windows import Window
from ._layer_kinds import SLIDING
from .kolibri1 import kolibri1
from .qwen3_5_text import qwen3_5_text

_USUAL = Pattern((), (MIXER, SLIDING, MIXER, ATTENDS, SLIDING))
_EXPERT_FIELDS = (f.experts_per_token, f.expert_ffn, f.shared_ffn)


def _kinds(config: Config) -> Pattern:
    return listed_kinds(config, "layer_types", KINDS | {SLIDING: SLIDING}) or _USUAL


lara_mini = qwen3_5_text.derive(
    "lara_mini",
    "Lara Mini",
    fields={
        **{field: kolibri1.fields[field] for field in _EXPERT_FIELDS},
        f.experts: Size("num_experts"),
        f.attention_layers: Read(lambda config: ~_kinds(config).layers(MIXER)),
    },
    without=[f.ffn, f.ffn_bias, f.mrope_section],
    attention=kolibri1.attention,
    ffn=NOTHING,
    experts=kolibri1.experts,
    window=Window(lambda config: _kinds(config).rule(SLIDING), reads_layer_types=False),
)

"""Granite 4: Mamba-2 and attention, either of which may be absent, with or without experts."""

from ..model import fields as f
from ..model.blocks.compose import NOTHING
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.feed_forward import EXPERTS, shared_expert
from ..model.blocks.mixers import ATTENDS, ATTENTION_SETTINGS, KINDS, MIXER, mamba2_mixer
from ..model.config import Config
from ..model.draft import Draft
from ..model.family import Family
from ..model.patterns import Pattern, listed_kinds
from ..model.readers import Fields, Read, Size
from ._decoders import decoder
from ._mamba import HYBRID_MAMBA2, WHOLE_HEADS, write_heads

_SHARED = Size("shared_intermediate_size")
_MIXTURE: Fields = {
    f.experts: Size("num_local_experts"),
    f.experts_per_token: Size("num_experts_per_tok"),
    f.expert_ffn: Size("intermediate_size"),
    f.shared_ffn: _SHARED,
    f.fewest_experts: 0,
}


def _adapt(family: Family, config: Config) -> Family:
    pattern = listed_kinds(config, "layer_types", KINDS) or Pattern((), (MIXER,))
    family = family.changed(
        fields={
            **(HYBRID_MAMBA2 if pattern.has(MIXER) else {}),
            f.attention_layers: pattern.layers(ATTENDS),
        },
        without=() if pattern.has(ATTENDS) else ATTENTION_SETTINGS,
    )
    if Size("num_local_experts").read(config, f.experts):
        return family.changed(fields=_MIXTURE, ffn=NOTHING, experts=EXPERTS + shared_expert())
    # With no routed experts, the shared one is simply the FFN.
    return family.changed(fields={f.ffn: _SHARED, f.ffn_bias: 0})


def _write(draft: Draft) -> None:
    write_heads(draft)
    if draft.changed(f.positions):
        is_rotary = draft.values[f.positions] == "rotary"
        draft.put("position_embedding_type", "rope" if is_rotary else "nope")
    if not draft.has(f.mixer_heads) and draft.changed(f.width):
        draft.text |= {"mamba_n_heads": 1, "mamba_d_head": "auto"}  # Checked, though unused.


granitemoehybrid = decoder.derive(
    "granitemoehybrid",
    "Granite 4",
    fields={
        f.positions: Read(
            lambda c: "rotary" if c.get("position_embedding_type") == "rope" else "none"
        )
    },
    without=[f.ffn, f.ffn_bias],
    mixer=mamba2_mixer(),
    norms=HYBRID_NORMS,
    rules=WHOLE_HEADS,
    adapt=_adapt,
    write=_write,
)

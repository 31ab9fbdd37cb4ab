"""Granite 4: Mamba-2 and attention, either of which may be absent, with or without experts."""

from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import layers
from ..model.blocks.experts import EXPERTS, shared_expert
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import decoder_classes
from ..model.blocks.hybrid import (
    ATTENDS,
    ATTENTION_SETTINGS,
    MIXER,
    has,
    hybrid,
    listed_kinds,
    without,
)
from ..model.blocks.layer_lists import depth_of
from ..model.blocks.mixers import mamba2
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Read, Size, omit
from ..model.pattern import Pattern
from ..model.values import Follows
from . import _mamba, llama

_BASE = omit(llama.FIELDS, "ffn", "ffn_bias") | {
    "positions": Read(lambda c: "rotary" if c.get("position_embedding_type") == "rope" else "none")
}
_MIXER = {
    **_mamba.MIXER_KEYS,
    **_mamba.heads_that_fill(
        Size("hidden_size", 4096), _mamba.EXPAND, _mamba.HEADS, _mamba.HEAD_DIM
    ),
    "groups": _mamba.GROUPS,
}
_EXPERTS, _SHARED = Size("num_local_experts", 8), Size("shared_intermediate_size", 1024)
_MIXTURE = {
    "experts": _EXPERTS,
    "experts_per_token": Size("num_experts_per_tok", 2),
    "expert_ffn": Size("intermediate_size", 11_008),
    "shared_ffn": _SHARED,
}
# With no routed experts, the shared one is simply the FFN.
_DENSE = {"ffn": _SHARED, "ffn_bias": 0}
_DENSE_BODY = hybrid(ATTENTION, mamba2(), layers(FEED_FORWARD))


def _adapt(config: Config) -> Family:
    listed = listed_kinds(config, ("layers_block_type", "layer_types"), depth_of(config, 32))
    pattern = listed or Pattern((), (MIXER,))
    routed = _EXPERTS.read(config, "experts")
    family = FAMILY._replace(
        fields={
            **_BASE,
            **(_MIXER if has(pattern, MIXER) else {}),
            **(_MIXTURE if routed else _DENSE),
            "attention_layers": Follows(lambda v: pattern.among(v["layers"], ATTENDS)),
        },
        body=FAMILY.body if routed else _DENSE_BODY,
    )
    return family if has(pattern, ATTENDS) else without(family, ATTENTION_SETTINGS)


FAMILY: Family = Family(
    "granitemoehybrid",
    "Granite 4",
    {**_BASE, **_MIXER, **_MIXTURE, "attention_layers": 0},
    hybrid(ATTENTION, mamba2(), layers(EXPERTS, shared_expert())),
    decoder_classes("GraniteMoeHybrid"),
    _mamba.WHOLE_HEADS,
    _adapt,
)

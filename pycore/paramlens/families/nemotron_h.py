"""Nemotron-H and Nemotron 3: a layer is just one of Mamba-2, attention, an FFN or experts."""

from collections.abc import Iterable
from typing import Any

from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, layers, linear, norm_before, only_in, when, within
from ..model.blocks.decoder import stack
from ..model.blocks.feed_forward import FEED_FORWARD, routed_experts, router, shared_expert
from ..model.blocks.mixers import ATTENDS, ATTENTION_SETTINGS, KINDS, MIXER, mamba2_mixer
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Field, choose
from ..model.family import Family
from ..model.layers import LAST
from ..model.patterns import Pattern
from ..model.readers import Fields, Flag, Read, Size
from ._decoders import decoder
from ._deepseek import RANKS_GROUPS_BY_BEST_TWO
from ._mamba import HEADS_SIDE_BY_SIDE

_WORDS = KINDS | {"moe": "moe", "mlp": "mlp"}
_LETTERS = {"M": MIXER, "E": "moe", "*": ATTENDS, "-": "mlp"}
_KEY, _USUAL = "hybrid_override_pattern", "ME*-"
_SHARED = "moe_shared_expert_intermediate_size"
_mixer_layers, _mlp_layers = Field[int]("mixer_layers"), Field[int]("mlp_layers")
_latent = Field[int]("latent")
_LAYERS = {
    MIXER: _mixer_layers,
    ATTENDS: f.attention_layers,
    "mlp": _mlp_layers,
    "moe": f.expert_layers,
}


def _kinds(config: Config) -> list[str]:
    """The list sets the depth too: num_hidden_layers is ignored."""
    if (words := config.texts("layer_types", _WORDS)) is not None:
        return [_WORDS[word] for word in words]
    letters = config.text(_KEY, _USUAL)
    if not _LETTERS.keys() >= set(letters):
        config.reject(_KEY, f"may only hold {', '.join(_LETTERS)}")
    return [_LETTERS[letter] for letter in letters]


def _shared_width(config: Config) -> object:
    return Size(_SHARED).read(config, f.shared_ffn) or Size("intermediate_size").read(config, f.ffn)


_MIXER: Fields = {
    f.state: Size("ssm_state_size"),
    f.ssm_heads: Size("mamba_num_heads"),
    f.ssm_head_dim: Size("mamba_head_dim"),
    f.conv: Size(("mamba_d_conv", "conv_kernel")),
    f.mixer_groups: Size(("mamba_n_groups", "n_groups")),
    f.mixer_bias: Flag("use_bias"),
    f.conv_bias: Flag(("mamba_conv_bias", "use_conv_bias")),
    **HEADS_SIDE_BY_SIDE,
}
_MIXTURE: Fields = {
    f.experts: Size("n_routed_experts"),
    f.experts_per_token: Size("num_experts_per_tok"),
    f.expert_ffn: Size("moe_intermediate_size"),
    f.shared_ffn: Read(_shared_width, _SHARED),
    _latent: Size("moe_latent_size", null=0),
}
_FIELDS_OF_KIND: dict[str, Iterable[Field[Any]]] = {
    MIXER: _MIXER,
    ATTENDS: ATTENTION_SETTINGS,
    "mlp": (f.ffn,),
    "moe": _MIXTURE,
}
_LATENT = within(
    "experts",
    linear("latent.down", "Into the experts’ space", "ffn", f.width, _latent, f.ffn_bias),
    linear(
        "latent.up", "Out of the experts’ space", "ffn", _latent, f.width, f.ffn_bias, step=LAST
    ),
)
_EXPERTS = group(
    router(),
    when(_latent, _LATENT),
    routed_experts(width=choose(_latent, _latent, f.width)),
    when(f.shared_ffn, shared_expert(bias=f.ffn_bias)),
)


def _adapt(family: Family, config: Config) -> Family:
    kinds = _kinds(config)
    pattern = Pattern.of(kinds or [MIXER])
    absent = [
        key for kind, keys in _FIELDS_OF_KIND.items() if not pattern.has(kind) for key in keys
    ]
    if not pattern.has("mlp") and not pattern.has("moe"):
        absent += (f.gated, f.ffn_bias)
    sets = {field: pattern.layers(kind) for kind, field in _LAYERS.items()}
    return family.changed(fields={f.layers: len(kinds), **sets}, without=absent)


def _write(draft: Draft) -> None:
    depth = draft.values[f.layers]
    draft.update("num_hidden_layers", depth)
    if all(draft.text.get(name) is None for name in ("layer_types", "layers_block_type")):
        letters = draft.text.get(_KEY) or _USUAL
        if len(letters) != depth:
            draft.put(_KEY, "".join(map(str, draft.carried_on(letters))))


nemotron_h = decoder.derive(
    "nemotron_h",
    "Nemotron-H",
    fields={
        # transformers ignores tie_word_embeddings and attention_bias here.
        **dict.fromkeys((f.tied, f.qkv_bias, f.output_bias, f.gated), 0),
        f.positions: "none",
        **_MIXER,
        **_MIXTURE,
        **RANKS_GROUPS_BY_BEST_TWO,
    },
    body=stack(
        layers(
            only_in(_mixer_layers, mamba2_mixer()),
            only_in(f.attention_layers, ATTENTION),
            only_in(_mlp_layers, FEED_FORWARD),
            only_in(f.expert_layers, _EXPERTS),
            norm_before("leading", "norm", "Before each layer"),
        )
    ),
    adapt=_adapt,
    write=_write,
)

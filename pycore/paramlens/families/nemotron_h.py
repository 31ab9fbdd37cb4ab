"""Nemotron-H and Nemotron 3: a layer is just one of Mamba-2, attention, an FFN or experts."""

from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import Block, group, layers, linear, norm, when
from ..model.blocks.decoder import stack
from ..model.blocks.experts import routed_experts, router, shared_expert
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import decoder_classes
from ..model.blocks.hybrid import ATTENDS, ATTENTION_SETTINGS, KINDS, MIXER, has, without
from ..model.blocks.mixers import mamba2
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Read, Size, with_defaults
from ..model.pattern import Pattern
from . import llama
from ._mamba import HEADS_SIDE_BY_SIDE

_WORDS = KINDS | {"moe": "moe", "mlp": "mlp"}
_LETTERS = {"M": MIXER, "E": "moe", "*": ATTENDS, "-": "mlp"}
_FFN = Size("intermediate_size", 21_504)


def _kinds(config: Config) -> list[str]:
    """The list sets the depth too: num_hidden_layers is ignored."""
    for name in ("layer_types", "layers_block_type"):
        if (words := config.texts(name, _WORDS)) is not None:
            return [_WORDS[word] for word in words]
    letters = config.text("hybrid_override_pattern", "ME*-")
    if not _LETTERS.keys() >= set(letters):
        config.reject("hybrid_override_pattern", f"may only hold {', '.join(_LETTERS)}")
    return [_LETTERS[letter] for letter in letters]


def _shared_width(config: Config) -> object:
    own = Size("moe_shared_expert_intermediate_size", 7688).read(config, "shared_ffn")
    return own or _FFN.read(config, "ffn")


_MIXER = {
    "state": Size("ssm_state_size", 128),
    "ssm_heads": Size("mamba_num_heads", 128),
    "ssm_head_dim": Size("mamba_head_dim", 64),
    "conv": Size(("mamba_d_conv", "conv_kernel"), 4),
    "groups": Size(("mamba_n_groups", "n_groups"), 8),
    "mixer_bias": Flag("use_bias", False),
    "conv_bias": Flag(("mamba_conv_bias", "use_conv_bias"), True),
    **HEADS_SIDE_BY_SIDE,
}
_MIXTURE = {
    "experts": Size(("num_local_experts", "n_routed_experts"), 8),
    "experts_per_token": Size("num_experts_per_tok", 2),
    "expert_ffn": Size("moe_intermediate_size", 7688),
    "shared_ffn": Read(_shared_width),
    "latent": Size("moe_latent_size", 0, null=0),
}
FIELDS = with_defaults(llama.FIELDS, vocab=131_072, context=4096, kv_heads=8, head_dim=128) | {
    # transformers ignores tie_word_embeddings and attention_bias here.
    **dict.fromkeys(("tied", "qkv_bias", "output_bias", "gated"), 0),
    "positions": "none",
    "ffn": _FFN,
    **_MIXER,
    **_MIXTURE,
}
_FIELDS_OF_KIND = {MIXER: _MIXER, ATTENDS: ATTENTION_SETTINGS, "mlp": ("ffn",), "moe": _MIXTURE}

_LATENT = group(
    linear("latent.down", "Into the experts’ space", "ffn", "width", "latent", "ffn_bias"),
    linear("latent.up", "Out of the experts’ space", "ffn", "latent", "width", "ffn_bias"),
)
_EXPERTS = group(
    router(),
    when("latent", _LATENT),
    routed_experts(width=lambda v: v["latent"] or v["width"]),
    when("shared_ffn", shared_expert(bias="ffn_bias")),
)


def _layers_of(kind: str, block: Block) -> Block:
    return layers(block, count=lambda v: v["pattern"].among(v["layers"], kind))


def _adapt(config: Config) -> Family:
    kinds = _kinds(config)
    pattern = Pattern.of(kinds or [MIXER])
    absent = [k for kind, keys in _FIELDS_OF_KIND.items() if not has(pattern, kind) for k in keys]
    if not has(pattern, "mlp") and not has(pattern, "moe"):
        absent += ("gated", "ffn_bias")
    fields = FIELDS | {"layers": len(kinds), "pattern": pattern}
    return without(FAMILY._replace(fields=fields), absent)


FAMILY: Family = Family(
    "nemotron_h",
    "Nemotron-H",
    FIELDS,
    stack(
        _layers_of(MIXER, mamba2()),
        _layers_of(ATTENDS, ATTENTION),
        _layers_of("mlp", FEED_FORWARD),
        _layers_of("moe", _EXPERTS),
        layers(norm("norm", "Before each layer")),
    ),
    decoder_classes("NemotronH"),
    adapt=_adapt,
)

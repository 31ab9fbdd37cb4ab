"""Gemma 4: two sizes of attention, inputs for each layer, and experts beside the dense FFN."""

from ..model.blocks.attention import KEY, OUTPUT, QUERY, VALUE
from ..model.blocks.compose import (
    Amount,
    Block,
    group,
    layers,
    linear,
    named,
    norm,
    using,
    weights,
    when,
)
from ..model.blocks.decoder import NORMS, NORMS_AFTER, stack
from ..model.blocks.experts import EXPERTS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.config import Config, refuse
from ..model.family import USUAL_RULES, Divides, Family
from ..model.fields import Fields, Flag, Read, Size, read_field, with_defaults
from ..model.values import Follows, Values
from . import gemma3_text
from ._gemma4_layers import global_heads, read_layout

_TEXT = with_defaults(gemma3_text.FIELDS, vocab=262_144, layers=30)
_EXPERT_KEYS = {
    "experts": "num_experts",
    "experts_per_token": "top_k_experts",
    "expert_ffn": "moe_intermediate_size",
}


def _size(config: Config, key: str) -> int:
    size = read_field(_TEXT[key], config, key)
    if not isinstance(size, int):
        config.reject(_TEXT[key].names, "must be a whole number")
    return size


def _global_size(key: str) -> Read:
    def read(config: Config) -> int | Follows:
        local = {_TEXT[name].names: _size(config, name) for name in ("head_dim", "kv_heads")}
        own = global_heads(config, _size(config, "layers"), local)
        return own.get(_TEXT[key].names) or Follows(lambda v: v[key])

    return Read(read)


def _layer_vocab(config: Config) -> int | Follows:
    """Both tables are looked up by the same tokens, so they grow together."""
    size = config.size("vocab_size_per_layer_input", 262_144, low=0)
    return Follows(lambda v: v["vocab"]) if size == _size(config, "vocab") else size


FIELDS = _TEXT | {
    "layout": Read(lambda config: read_layout(config, _size(config, "layers"))),
    "per_layer_config": None,  # Read with the two sizes below.
    "global_head_dim": _global_size("head_dim"),
    "global_kv_heads": _global_size("kv_heads"),
    "keys_are_values": Flag("attention_k_eq_v", False),
    "doubles_ffn": Flag("use_double_wide_mlp", False),
    "layer_input": Size("hidden_size_per_layer_input", 256, low=0),
    "layer_vocab": Read(_layer_vocab),
    "keyed": Follows(lambda v: v["layout"].keyed(v["layers"])),
    "global": Follows(lambda v: v["layout"].global_among(v["layers"], v["layers"])),
    "keyed_global": Follows(lambda v: v["layout"].global_among(v["keyed"], v["layers"])),
    "doubled": Follows(lambda v: v["doubles_ffn"] * (v["layers"] - v["keyed"])),
}


def _attention(name: str, label: str, count: Amount, keyed: Amount, values: Block) -> Block:
    queries = group(QUERY, OUTPUT, norm("attention.query_norm", "On queries", "head_dim"))
    keys = group(KEY, values, norm("attention.key_norm", "On keys", "head_dim"))
    return layers(
        named(name, queries, label=label, count=count),
        named(name, keys, label=label, count=keyed),
        count=1,
    )


def _all_inputs(v: Values) -> int:
    return int(v["layers"] * v["layer_input"])


_LOCAL = _attention(
    "local",
    "Local",
    lambda v: v["layers"] - v["global"],
    lambda v: v["keyed"] - v["keyed_global"],
    VALUE,
)
_GLOBAL = _attention(
    "global", "Global", "global", "keyed_global", when(lambda v: not v["keys_are_values"], VALUE)
)
_WIDE_FFN = named("wide", using(FEED_FORWARD, ffn=lambda v: 2 * v["ffn"]), label="Double width")
_LAYER_INPUTS = group(
    weights(
        "embedding.per_layer", "Per-layer table", "token_embedding", "layer_vocab", _all_inputs
    ),
    linear("inputs.projection", "Per-layer inputs: projection", "other", "width", _all_inputs),
    norm("inputs.norm", "On per-layer inputs", "layer_input"),
    layers(
        linear("input.gate", "Per-layer input: gate", "other", "width", "layer_input"),
        linear("input.output", "Per-layer input: output", "other", "layer_input", "width"),
        norm("input.norm", "After the per-layer input"),
    ),
)
_EVERY_MODEL = group(
    _LOCAL,
    using(_GLOBAL, head_dim="global_head_dim", kv_heads="global_kv_heads"),
    layers(FEED_FORWARD, count=lambda v: v["layers"] - v["doubled"]),
    layers(_WIDE_FFN, count="doubled"),
    layers(NORMS, NORMS_AFTER),
    when("layer_input", _LAYER_INPUTS),
)
_MIXTURE = layers(
    EXPERTS,
    weights("router.input_scale", "Router’s input scale", "router", "width"),
    weights("router.expert_scale", "Router’s expert scale", "router", "experts"),
    norm("dense_output_norm", "After the dense network"),
    norm("experts_norm", "Before the experts"),
    norm("experts_output_norm", "After the experts"),
)

_DENSE = Family(
    "gemma4_text",
    "Gemma 4",
    FIELDS,
    stack(_EVERY_MODEL),
    {"Gemma4ForCausalLM": LANGUAGE_MODEL, "Gemma4TextModel": NO_HEAD},
    (*USUAL_RULES, Divides("global_kv_heads", "heads", tolerated=True)),
)


def for_config(config: Config) -> Family:
    if not config.flag("enable_moe_block", False):
        return _DENSE
    for name in _EXPERT_KEYS.values():
        if config.get(name) is None:
            refuse(
                "This config describes no model that could run. "
                f"It turns enable_moe_block on, but has no {config.path}{name}."
            )
    experts: Fields = {key: Size(name, 0) for key, name in _EXPERT_KEYS.items()}
    return _DENSE._replace(fields={**FIELDS, **experts}, body=stack(_EVERY_MODEL, _MIXTURE))


FAMILY = _DENSE._replace(adapt=for_config)

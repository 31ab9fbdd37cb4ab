"""Gemma 4: two sizes of attention, inputs for each layer, and experts beside the dense FFN."""

from ..model import fields as f
from ..model.blocks.attention import KEY, OUTPUT, QUERY, VALUE, attends, key_norm, query_norm
from ..model.blocks.compose import (
    as_input,
    group,
    layers,
    linear,
    named,
    norm,
    norm_after,
    norm_before,
    only_in,
    unless,
    using,
    weights,
    when,
    within,
)
from ..model.blocks.decoder import SANDWICH_NORMS, stack
from ..model.blocks.feed_forward import EXPERTS, FEED_FORWARD
from ..model.config import Config, cannot_run
from ..model.draft import Draft
from ..model.expressions import Amount, Field, choose
from ..model.family import USUAL_RULES, Divides, Family
from ..model.layers import LAST, ROUTE, Block
from ..model.patterns import LayerRule, Pattern, depth_of, first, layers_where, listed_kinds
from ..model.readers import Fields, Flag, Read, Size
from ..model.windows import Window
from ._layer_kinds import FULL, SLIDING
from .gemma import gemma

_OVERRIDES = "per_layer_config"
_HEAD_KEYS = {f.head_dim: "head_dim", f.kv_heads: "num_key_value_heads"}
_EXPERT_KEYS = {
    f.experts: "num_experts",
    f.experts_per_token: "top_k_experts",
    f.expert_ffn: "moe_intermediate_size",
}
global_layers, layers_with_own_kv = Field[int]("global_layers"), Field[int]("layers_with_own_kv")
_global_head_dim, _global_kv_heads = Field[int]("global_head_dim"), Field[int]("global_kv_heads")
layer_input, layer_vocab = Field[int]("layer_input"), Field[int]("layer_vocab")
_keys_are_values, _doubles_ffn = Field[int]("keys_are_values"), Field[int]("doubles_ffn")


def layer_pattern(config: Config, period: int = 6) -> Pattern:
    kinds = listed_kinds(config, "layer_types", {SLIDING: SLIDING, FULL: FULL})
    return kinds or Pattern((), (SLIDING,) * (period - 1) + (FULL,))


def _global_rule(config: Config) -> LayerRule:
    """The last layer is always global."""
    rule = layer_pattern(config).rule(FULL)
    return lambda depth: depth and rule(depth) | 1 << depth - 1


def own_kv_rule(config: Config, period: int = 6) -> LayerRule:
    """The last layers reuse keys and values, but one of each kind keeps its own at any depth."""
    pattern, reusing = layer_pattern(config, period), config.size("num_kv_shared_layers", low=0)
    once = pattern.start + pattern.cycle
    fewest = min(1 + max(map(once.index, set(once))), max(depth_of(config) - reusing, 0))
    return lambda depth: first(max(depth - reusing, min(fewest, depth)))


def _global_sizes(config: Config) -> dict[str, int]:
    """Those of head_dim and num_key_value_heads that global layers have their own value for."""
    local = {name: config.size(name) for name in _HEAD_KEYS.values()}
    if config.find(_OVERRIDES):
        return _overridden(config, local)
    own = {"head_dim": config.size("global_head_dim", 512)}
    key = "num_global_key_value_heads"
    if config.flag("attention_k_eq_v") and config.get(key) is not None:
        own["num_key_value_heads"] = config.size(key)
    return own


def _overridden(config: Config, local: dict[str, int]) -> dict[str, int]:
    """Newer files list the global layers' sizes layer by layer."""
    overrides, changes = config.section(_OVERRIDES), {}
    for index in overrides.data:
        layer = overrides.section(index)
        if not (
            str(index).isdecimal() and len(str(index)) < 10 and layer.data.keys() <= local.keys()
        ):
            config.reject(_OVERRIDES, "may only set layers' head_dim and num_key_value_heads")
        if own := {key: n for key in layer.data if (n := layer.size(key)) != local[key]}:
            changes[int(index)] = own
    sizes, mask = next(iter(changes.values()), {}), _global_rule(config)(depth_of(config))
    alike = all(mask >> index & 1 and own == sizes for index, own in changes.items())
    if changes and not (alike and len(changes) == mask.bit_count()):
        config.reject(_OVERRIDES, "must change all full-attention layers alike, and no others")
    return sizes


def _global_size(field: Field[int]) -> Read:
    return Read(lambda config: _global_sizes(config).get(_HEAD_KEYS[field]) or field)


def read_layer_vocab(config: Config) -> Amount:
    """Both tables are looked up by the same tokens, so they grow together."""
    size = config.size("vocab_size_per_layer_input", low=0)
    return f.vocab if size == config.size("vocab_size") else size


def _attention(name: str, values: Block) -> Block:
    keys = only_in(layers_with_own_kv, KEY, values, key_norm())
    return named(name, QUERY, OUTPUT, query_norm(), keys, label=name.capitalize())


def caches(global_sizes: Fields) -> Block:
    def by_window(full: Block, sliding: Block) -> Block:
        return only_in(global_layers, using(full, global_sizes)) + only_in(~global_layers, sliding)

    own = by_window(attends("full"), attends("sliding", window=f.window))
    shared = by_window(attends("shared", 0), attends("shared", 0, window=f.window))
    return only_in(layers_with_own_kv, own) + only_in(~layers_with_own_kv, shared)


_GLOBAL_SIZES: Fields = {f.head_dim: _global_head_dim, f.kv_heads: _global_kv_heads}
_GLOBAL_ATTENTION = using(_attention("global", unless(_keys_are_values, VALUE)), _GLOBAL_SIZES)
_DOUBLED = choose(_doubles_ffn, ~layers_with_own_kv, 0)
_ALL_INPUTS = f.layers * layer_input
LAYER_INPUTS = group(
    as_input(
        weights(
            "embedding.per_layer", "Per-layer table", "token_embedding", layer_vocab, _ALL_INPUTS
        ),
        linear("inputs.projection", "Per-layer inputs: projection", "other", f.width, _ALL_INPUTS),
        norm("inputs.norm", "On per-layer inputs", layer_input),
    ),
    layers(
        within(
            "input",
            linear("input.gate", "Per-layer input: gate", "other", f.width, layer_input),
            linear(
                "input.output", "Per-layer input: output", "other", layer_input, f.width, step=LAST
            ),
            norm_after("input", "input.norm", "After the per-layer input"),
        )
    ),
)
_DENSE = group(
    layers(
        only_in(~global_layers, _attention("local", VALUE)),
        only_in(global_layers, _GLOBAL_ATTENTION),
        caches(_GLOBAL_SIZES),
        only_in(~_DOUBLED, FEED_FORWARD),
        only_in(
            _DOUBLED, named("wide", using(FEED_FORWARD, {f.ffn: 2 * f.ffn}), label="Double width")
        ),
        SANDWICH_NORMS,
    ),
    when(layer_input, LAYER_INPUTS),
)
_MIXTURE = layers(
    EXPERTS,
    weights("router.input_scale", "Router’s input scale", "router", f.width, step=ROUTE),
    weights("router.expert_scale", "Router’s expert scale", "router", f.experts, step=ROUTE),
    norm_after("ffn", "dense_output_norm", "After the dense network"),
    norm_before("experts", "experts_norm", "Before the experts"),
    norm_after("experts", "experts_output_norm", "After the experts"),
)


def _adapt(family: Family, config: Config) -> Family:
    if not config.flag("enable_moe_block"):
        return family
    for name in _EXPERT_KEYS.values():
        if config.get(name) is None:
            cannot_run(f"It turns enable_moe_block on, but has no {config.path}{name}.")
    experts = {field: Size(name) for field, name in _EXPERT_KEYS.items()}
    return family.changed(fields={**experts}, body=stack(_DENSE, _MIXTURE))


def write_layers(draft: Draft) -> None:
    draft.write_kinds("layer_types", {FULL: global_layers}, SLIDING)
    draft.put("num_kv_shared_layers", len(draft.indices(~layers_with_own_kv)))
    if "vocab_size_per_layer_input" in draft.text_family.facts.defaults:
        draft.put("vocab_size_per_layer_input", draft.values[layer_vocab])


def _write(draft: Draft) -> None:
    write_layers(draft)
    v, chosen = draft.values, draft.indices(global_layers)
    if _OVERRIDES in draft.text:
        own = {"head_dim": v[_global_head_dim], "num_key_value_heads": v[_global_kv_heads]}
        draft.put(_OVERRIDES, {str(layer): own for layer in chosen})
    else:
        draft.put("global_head_dim", v[_global_head_dim])


gemma4_text = gemma.derive(
    "gemma4_text",
    "Gemma 4",
    fields={
        global_layers: Read(lambda config: layers_where(_global_rule(config))),
        layers_with_own_kv: Read(lambda config: layers_where(own_kv_rule(config))),
        Field[int](_OVERRIDES): None,  # Read with the two sizes below.
        _global_head_dim: _global_size(f.head_dim),
        _global_kv_heads: _global_size(f.kv_heads),
        f.heads_multiple: Read(lambda config: _global_sizes(config).get("num_key_value_heads", 1)),
        _keys_are_values: Flag("attention_k_eq_v"),
        _doubles_ffn: Flag("use_double_wide_mlp"),
        layer_input: Size("hidden_size_per_layer_input", low=0),
        layer_vocab: Read(read_layer_vocab),
        f.needs_padding_token: 1,
    },
    body=stack(_DENSE),
    window=Window(is_centred=True),
    rules=(*USUAL_RULES, Divides(_global_kv_heads.name, f.heads.name, tolerated=True)),
    adapt=_adapt,
    write=_write,
)

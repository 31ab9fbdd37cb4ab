"""Gemma 3n: inputs for each layer, and several streams (AltUp) of which a layer works on one."""

from ..model import fields as f
from ..model.blocks.attention import KEY, OUTPUT, QUERY, VALUE, key_norm, query_norm
from ..model.blocks.compose import as_input, group, layers, linear, norm, only_in, runs, weights
from ..model.blocks.decoder import SANDWICH_NORMS, stack
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.config import Config, cannot_run
from ..model.draft import Draft
from ..model.expressions import Amount, Field
from ..model.family import Family
from ..model.layers import Block
from ..model.patterns import Pattern, depth_of, each_layer, layers_where
from ..model.readers import Read, Size
from ..model.windows import Window
from ._layer_kinds import FULL, sized_by_layer
from .deepseek_v4 import streams
from .gemma import gemma
from .gemma4_text import (
    LAYER_INPUTS,
    caches,
    global_layers,
    layer_input,
    layer_pattern,
    layer_vocab,
    layers_with_own_kv,
    own_kv_rule,
    read_layer_vocab,
    write_layers,
)

_PERIOD = 5
_WIDTHS, _SPARSITY = "intermediate_size", "activation_sparsity_pattern"
_MOST_WIDTHS = 64
_laurel_rank = Field[int]("laurel_rank")
_ffn_pattern = Field[Pattern]("ffn_pattern")


def _other(name: str, label: str, inputs: Amount, outputs: Amount) -> Block:
    return linear(name, label, "other", inputs, outputs)


def _stream_matrices(name: str, label: str) -> Block:
    shape = (streams - 1, f.width, f.width)
    return weights(f"altup.{name}.weight", f"AltUp: {label}", "other", *shape, kind="matrix")


_ATTENTION = group(
    QUERY, OUTPUT, query_norm(), only_in(layers_with_own_kv, KEY, VALUE, key_norm()), caches({})
)
_ALTUP_AND_LAUREL = group(
    norm("altup.router_norm", "AltUp: before the router"),
    runs(
        _other("altup.router", "AltUp: router", f.width, streams),
        2,
        remark="AltUp’s router runs twice in a layer: to predict, and to correct.",
    ),
    _other("altup.prediction", "AltUp: prediction", streams, streams * streams),
    _other("altup.correction", "AltUp: correction", streams, streams),
    weights("altup.scale", "AltUp: output scale", "other", f.width),
    _other("laurel.down", "LAuReL: down", f.width, _laurel_rank),
    _other("laurel.up", "LAuReL: up", _laurel_rank, f.width),
    norm("laurel.norm", "LAuReL: on its output"),
)


def _body(ffn: Block) -> Block:
    return stack(
        as_input(_stream_matrices("input", "input matrices")),
        layers(_ATTENTION, ffn, SANDWICH_NORMS, _ALTUP_AND_LAUREL),
        LAYER_INPUTS,
        _stream_matrices("output", "output matrices"),
    )


def _adapt(family: Family, config: Config) -> Family:
    """A model that was cut from a larger one may have another FFN width in each layer."""
    if config.size("num_kv_shared_layers", low=0) >= max(depth_of(config), 1):
        cannot_run("Its num_kv_shared_layers leaves no layer with keys and values of its own.")
    if not isinstance(config.get(_WIDTHS), list):
        return family
    widths = each_layer(config, _WIDTHS, config.sizes(_WIDTHS, low=1))
    if not 0 < len(set(widths)) <= _MOST_WIDTHS:
        config.reject(_WIDTHS, f"must hold from 1 to {_MOST_WIDTHS} different sizes")
    pattern, ffn = sized_by_layer(FEED_FORWARD, f.ffn, widths, "{}_wide", "{:,} wide")
    return family.changed(fields={f.ffn: widths[0], _ffn_pattern: pattern}, body=_body(ffn))


def _write(draft: Draft) -> None:
    write_layers(draft)
    if draft.has(_ffn_pattern):
        pattern, width = draft.values[_ffn_pattern], draft.values[f.ffn]
        draft.put(_WIDTHS, [pattern.at(layer) or width for layer in draft.each_layer()])
    if isinstance(sparsity := draft.text.get(_SPARSITY), list):
        depth = len(draft.each_layer())
        draft.put(_SPARSITY, (sparsity + [0.0] * depth)[:depth])


gemma3n_text = gemma.derive(
    "gemma3n_text",
    "Gemma 3n",
    fields={
        global_layers: Read(lambda config: layer_pattern(config, _PERIOD).layers(FULL)),
        layers_with_own_kv: Read(lambda config: layers_where(own_kv_rule(config, _PERIOD))),
        layer_input: Size("hidden_size_per_layer_input"),
        layer_vocab: Read(read_layer_vocab),
        streams: Size("altup_num_inputs"),
        _laurel_rank: Size("laurel_rank"),
        f.heads_divide_width: 1,
    },
    body=_body(FEED_FORWARD),
    window=Window(),
    adapt=_adapt,
    write=_write,
)

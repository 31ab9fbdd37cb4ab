"""Dory: learned scales in place of norms, and middle layers that run several times."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, QUERY_SIZE, output_gate
from ..model.blocks.compose import (
    group,
    in_section,
    layers,
    named,
    only_in,
    runs,
    scale_after,
    weights,
    when,
)
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import NO_HEAD, output_table
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Amount, Expr, Field, choose
from ..model.family import Head
from ..model.layers import SECOND, Block, Role
from ..model.patterns import LayerRule, Pattern, all_but, every, first
from ..model.readers import Lazy, Read
from ..model.windows import Window
from ._decoders import decoder
from ._layer_kinds import FULL, SLIDING

_FFN, _MODE = "mlp", "recurrent_kv_cache_mode"
_leading, _trailing = Field[int]("input_layers"), Field[int]("output_layers")
_loops = Field[int]("loops")


def _kinds(config: Config) -> list[str]:
    return config.texts("layer_types", (FULL, SLIDING, _FFN)) or []


def _layers(config: Config, name: str) -> int:
    """A saved config counts a layer's attention and its FFN as two."""
    return config.size(name, low=0, high=10_000_000) // (2 if _FFN in _kinds(config) else 1)


def _windowed(config: Config) -> LayerRule:
    kinds = _kinds(config)
    if not kinds:
        return all_but(every(4))
    return Pattern.of(kinds[::2] if _FFN in kinds else kinds).rule(SLIDING)


def _outer(name: str) -> Read:
    """The loop takes up a change of depth. Where that leaves none, every layer is in it."""

    def read(config: Config) -> Expr[int]:
        both = _layers(config, "n_input_layers") + _layers(config, "n_output_layers")
        return choose(Expr(lambda depth: depth >= both, f.layers), _layers(config, name), 0)

    return Read(read, name)


def _read_loops(config: Config) -> int:
    if config.text(_MODE, "per_loop") != "per_loop":
        config.reject(_MODE, "must be per_loop")
    return config.size("n_recurrent_loops")


def _write(draft: Draft) -> None:
    draft.write_kinds("layer_types", {SLIDING: f.windowed_layers}, FULL)
    draft.drop("n_recurrent_layers")
    rope = draft.text.get("rope_parameters")
    if isinstance(rope, dict) and not rope.keys() >= set(draft.text["layer_types"]):
        del draft.text["rope_parameters"]


def _scale(name: str, label: str, role: Role, size: Amount, term: str = "") -> Block:
    return weights(name, label, role, size, term=term, step=SECOND)


_LAYER = group(
    ATTENTION,
    output_gate(),
    _scale("attention.scale", "Query and key scale", "attention", QUERY_SIZE),
    _scale("attention.gate_scale", "Output gate scale", "attention", QUERY_SIZE, "feature_scale"),
    scale_after("attention", "attention_step", "Step size", "residual.gate"),
    FEED_FORWARD,
    when(f.gated, _scale("ffn.gate_scale", "Gate scale", "ffn", f.ffn, "feature_scale")),
    _scale("ffn.up_scale", "Up scale", "ffn", f.ffn, "feature_scale"),
    scale_after("ffn", "ffn_step", "Step size", "residual.gate"),
)
_LOOPED = Expr(first, f.layers - _trailing) & ~Expr(first, _leading)
_REMARK = "The middle layers run once for each loop, and keep a cache for each."
_LOGIT_SCALE = in_section("head", weights("head.scale", "Output scale", "head", f.vocab))

dory = decoder.derive(
    "dory",
    "Dory",
    fields={
        f.layers: Read(lambda config: _layers(config, "num_hidden_layers"), "num_hidden_layers"),
        f.norm: "none",
        _leading: _outer("n_input_layers"),
        _trailing: _outer("n_output_layers"),
        _loops: Lazy(_read_loops),
    },
    body=stack(
        layers(
            only_in(~_LOOPED, _LAYER, NORMS),
            only_in(
                _LOOPED,
                runs(named("loop", _LAYER, NORMS, label="In the loop"), _loops, remark=_REMARK),
            ),
        )
    ),
    heads={"ForCausalLM": Head(group(output_table(), _LOGIT_SCALE), ties=True), "Model": NO_HEAD},
    window=Window(_windowed, reads_layer_types=False),
    write=_write,
)

"""xLSTM: in place of attention, an LSTM whose cell holds a matrix for each head."""

from ..model import fields as f
from ..model.blocks.compose import group, layers, norm, norm_before, state, using
from ..model.blocks.decoder import FFN_NORM, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import DECODER_HEADS
from ..model.blocks.mixers import mixer_norm, mixer_output, mixer_projection
from ..model.config import Config, cannot_run
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Expr, Field, follows
from ..model.family import Family
from ..model.readers import Flag, Read, Size, depth_in

_keys, _values = Field[int]("key_width"), Field[int]("value_width")
_CACHE_STEP = 64
"""transformers rounds its cache's sizes up to this, whatever the model's are."""


def _width(config: Config) -> object:
    width = Size("hidden_size").read(config, f.width)
    if config.get("embedding_dim") is not None and config.size("embedding_dim") != width:
        cannot_run(f"Its embedding_dim must equal its hidden_size, {width}.")
    return width


def _share_of_width(name: str) -> Read:
    return Read(lambda config: Expr(lambda n, share: int(n * share), f.width, config.number(name)))


def _ffn(config: Config) -> Expr[int]:
    factor, step = config.number("ffn_proj_factor"), config.size("ffn_round_up_to_multiple_of")
    size = Expr(lambda width: int((width * factor + step - 1) // step * step), f.width)
    return follows(size, f"{factor:g} × width, rounded")


_KEY, _VALUE = _keys // f.ssm_heads, _values // f.ssm_heads
_LAYER = group(
    norm_before("leading", "mixer_norm", "Before the mixer"),
    mixer_projection("qkv", "Query, key and value", f.width, 2 * _keys + _values, f.ffn_bias),
    mixer_projection("gate", "Output gate", f.width, _values, f.ffn_bias),
    mixer_projection("rates", "Write and decay", f.width, 2 * f.ssm_heads, bias=True),
    mixer_norm(f.ssm_heads * _VALUE),
    mixer_output(_values, f.ffn_bias),
    # A cell, the sum of its keys, and the largest exponent so far.
    state("recurrent", f.ssm_heads * (_KEY * _VALUE + _KEY + 1)),
    FFN_NORM,
    FEED_FORWARD,
)
_NORM_KIND = Expr(lambda bias: "layer" if bias else "rms", f.ffn_bias)


def _write(draft: Draft) -> None:
    v = draft.values
    draft.update("embedding_dim", v[f.width])
    draft.update("num_blocks", v[f.layers])
    if not draft.model.follows(f.ffn.name):
        # The product is rounded down.
        draft.put("ffn_proj_factor", (v[f.ffn] + 0.5) / v[f.width])
        draft.put("ffn_round_up_to_multiple_of", 1)
    if v[_keys] % _CACHE_STEP or v[_values] % _CACHE_STEP:
        draft.put("use_cache", False)


def _constraints(draft: Draft) -> Constraints:
    keys, values, heads = (draft.values[field] for field in (_keys, _values, f.ssm_heads))
    if keys % heads or values % heads:
        yield Constraint(f.ssm_heads, f"they must divide its {keys} keys and {values} values")


xlstm = Family(heads=DECODER_HEADS).derive(
    "xlstm",
    "xLSTM",
    fields={
        f.vocab: Size("vocab_size"),
        f.width: Read(_width, "hidden_size"),
        f.layers: depth_in("num_blocks"),
        f.ssm_heads: Size("num_heads"),
        f.ffn: Read(_ffn),
        f.gated: 1,
        f.ffn_bias: Flag("use_bias"),
        f.tied: 0,
        _keys: _share_of_width("qk_dim_factor"),
        _values: _share_of_width("v_dim_factor"),
        Field[str]("weight_mode"): Read(lambda c: c.text("weight_mode", "", ("single", "fused"))),
    },
    body=group(
        token_table(),
        layers(using(_LAYER, {f.norm: _NORM_KIND})),
        norm("final_norm", "Final", kind="rms"),
    ),
    write=_write,
    constraints=_constraints,
)

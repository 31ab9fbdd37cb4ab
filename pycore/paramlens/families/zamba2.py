"""Zamba2: Mamba-2, and shared blocks that low-rank adapters fit to each layer that runs them."""

from ..model import fields as f
from ..model.blocks.attention import KEY_SIZE, QUERY_SIZE
from ..model.blocks.compose import group, linear, when, within
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.blocks.mixers import MIXER, mamba2_mixer
from ..model.config import Config, cannot_run
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Expr, Field, choose
from ..model.layers import Block, Role
from ..model.patterns import Pattern, depth_of
from ..model.readers import Flag, Read, Size
from ._decoders import decoder
from ._mamba import WHOLE_HEADS, heads_that_fill, write_heads
from ._zamba import BOTH_INPUTS, FIELDS, HYBRID, body, kinds, needs_tying, write_layers

_HEAD_KEYS = ("n_mamba_heads", "mamba_headdim")
_USUAL = [HYBRID if n in (*range(6, 43, 6), 47, 51) else MIXER for n in range(54)]
_blocks, _rank = Field[int]("shared_blocks"), Field[int]("adapter_rank")
_adapts_attention = Field[int]("adapts_attention")


def _attention_layers(config: Config) -> Expr[int]:
    pattern, depth = kinds(config), depth_of(config)
    if not pattern and depth != len(_USUAL):
        cannot_run("It needs layers_block_type.")
    rule = (pattern or Pattern.of(_USUAL)).rule(HYBRID)
    stated = config.sizes("hybrid_layer_ids")
    if stated is not None and len(stated) != rule(depth).bit_count():
        config.reject("hybrid_layer_ids", "must agree with layers_block_type")
    return Expr(rule, f.layers)


def _adapter(label: str, role: Role, inputs: Expr[int], outputs: Expr[int]) -> Block:
    name, words = f"{label.lower()}_adapter", f"{label} adapter"
    return within(
        "borrowed",
        linear(f"{name}.down", f"{words}: down", role, inputs, _rank, term="shared_adapter.down"),
        linear(f"{name}.up", f"{words}: up", role, _rank, outputs, term="shared_adapter.up"),
    )


_QKV_ADAPTERS = (
    _adapter(n, "attention", BOTH_INPUTS, BOTH_INPUTS) for n in ("Query", "Key", "Value")
)
_ADAPTERS = group(
    when(_adapts_attention, group(*_QKV_ADAPTERS)),
    _adapter("FFN", "ffn", f.width, choose(f.gated, 2 * f.ffn, f.ffn)),
)


def _write(draft: Draft) -> None:
    write_layers(draft)
    write_heads(draft, _HEAD_KEYS)
    draft.update_indices("hybrid_layer_ids", f.attention_layers)
    if draft.changed(f.positions):
        draft.put("use_mem_rope", draft.values[f.positions] == "rotary")


def _constraints(draft: Draft) -> Constraints:
    yield from needs_tying(draft)
    v = draft.values
    if v[_adapts_attention] and v[QUERY_SIZE] != v[BOTH_INPUTS]:
        yield Constraint(f.head_dim, "its adapters need heads × head_dim to be 2 × width")
    elif v[_adapts_attention] and v[KEY_SIZE] != v[QUERY_SIZE]:
        yield Constraint(f.kv_heads, "its adapters need one for each head", v[f.heads])


zamba2 = decoder.derive(
    "zamba2",
    "Zamba2",
    fields={
        **FIELDS,
        **heads_that_fill("mamba_expand", *_HEAD_KEYS),
        f.mixer_groups: Size("mamba_ngroups"),
        f.ffn: Size("intermediate_size", FOUR_TIMES_WIDTH),
        f.ffn_bias: Flag("add_bias_linear"),
        f.mixer_bias: f.ffn_bias,
        f.conv_bias: 1,
        f.positions: Read(lambda config: "rotary" if config.flag("use_mem_rope") else "none"),
        f.attention_layers: Read(_attention_layers),
        _blocks: Size("num_mem_blocks"),
        _rank: Size("adapter_rank"),
        _adapts_attention: Flag("use_shared_attention_adapter"),
    },
    body=body(mamba2_mixer(), _blocks, _ADAPTERS),
    rules=WHOLE_HEADS,
    write=_write,
    constraints=_constraints,
)

"""What the two T5Gemmas share: a section of the config for each stack.

The settings are the decoder's, but for `layers`. The encoder's sizes follow those that they equal.
"""

from collections.abc import Iterator
from functools import reduce

from ..model import fields as f
from ..model.blocks.compose import group, in_section, layers, named, using
from ..model.blocks.decoder import FINAL_NORM, SANDWICH_NORMS, position_table, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft, Json, section
from ..model.expressions import Amount, Expr, Field
from ..model.family import Family
from ..model.layers import Block, Section
from ..model.readers import Fields, Flag, Lazy, Read, Size, under
from ..model.windows import Window

Path = tuple[str, ...]
_READERS: dict[Field[int], Size | Flag] = {
    f.vocab: Size("vocab_size"),
    f.context: Size("max_position_embeddings"),
    f.width: Size("hidden_size"),
    f.heads: Size("num_attention_heads"),
    f.kv_heads: Size("num_key_value_heads"),
    f.head_dim: Size("head_dim"),
    f.ffn: Size("intermediate_size"),
    f.qkv_bias: Flag("attention_bias"),
    f.output_bias: Flag("attention_bias"),
}
_DEPTH = Size("num_hidden_layers")
OF_ENCODER = {
    field: Field[int](f"encoder_{field}") for field in (*_READERS, f.window, f.windowed_layers)
}
"""The encoder's counterpart of each of the decoder's fields."""


def _windowed(window: Window, depth: Field[int]) -> Lazy:
    return Lazy(lambda config: Expr(window.rule(config), depth))


def _within(path: Path, fields: Fields) -> Fields:
    return under(path[0], _within(path[1:], fields)) if path else fields


def encoder_fields(path: Path, window: Window, alone: bool = False) -> Fields:
    """An encoder that is `alone` has the settings to itself."""

    def own_or_alike(field: Field[int], reader: Size | Flag) -> Read:
        def read(config: Config) -> Amount:
            own = reader.read(reduce(Config.section, path, config), field)
            return field if own == reader.read(config.section("decoder"), field) else own

        return Read(read)

    own: Fields = {
        f.layers: _DEPTH,
        OF_ENCODER[f.window]: Lazy(window.size),
        OF_ENCODER[f.windowed_layers]: _windowed(window, f.layers),
    }
    if alone:
        return {**_within(path, {**_READERS, **own}), **{OF_ENCODER[n]: n for n in _READERS}}
    return {
        **_within(path, own),
        **{OF_ENCODER[n]: own_or_alike(n, r) for n, r in _READERS.items()},
    }


def decoder_fields(window: Window) -> Fields:
    own = {
        f.decoder_layers: _DEPTH,
        f.window: Lazy(window.size),
        f.windowed_layers: _windowed(window, f.decoder_layers),
    }
    return under("decoder", {**_READERS, **own})


def _stack(name: Section, depth: Field[int], inputs: Block, *blocks: Block) -> Block:
    layer = layers(*blocks, FEED_FORWARD, SANDWICH_NORMS, depth=depth)
    return in_section(name, named(name, inputs, layer, FINAL_NORM, label=name.capitalize()))


def encoder_stack(inputs: Block, *attention: Block) -> Block:
    return using(_stack("encoder", f.layers, inputs, *attention), {**OF_ENCODER, f.causal: 0})


def decoder_stack(inputs: Block, *attention: Block) -> Block:
    return _stack("decoder", f.decoder_layers, inputs, *attention)


def _stacks(
    draft: Draft, path: Path
) -> Iterator[tuple[Json, Field[int], dict[Field[int], Field[int]]]]:
    """Each one's section, its depth, and the fields that stand for the settings in it."""
    yield reduce(section, path, draft.data), f.layers, OF_ENCODER
    if draft.has(f.decoder_layers):
        yield section(draft.data, "decoder"), f.decoder_layers, {n: n for n in _READERS}


def write_stacks(draft: Draft, path: Path) -> None:
    v = draft.values
    draft.put("is_encoder_decoder", draft.has(f.decoder_layers))
    draft.update("vocab_size", v[f.vocab])
    for data, depth, own in _stacks(draft, path):
        data["num_hidden_layers"] = v[depth]
        for field, reader in _READERS.items():
            data[str(reader.names)] = (
                bool(v[own[field]]) if isinstance(reader, Flag) else v[own[field]]
            )
        if draft.changed(own[f.head_dim]):
            data["query_pre_attn_scalar"] = v[own[f.head_dim]]
        kinds = data.get("layer_types")
        if isinstance(kinds, list) and kinds and len(kinds) != v[depth]:
            data["layer_types"] = draft.carried_on(list(map(str, kinds)), depth)
        ends = data.get("eos_token_id")
        if isinstance(ends, list):
            data["eos_token_id"] = [n for n in ends if type(n) is int and n < v[own[f.vocab]]]


def _constraints(draft: Draft) -> Constraints:
    v = draft.values
    if v[f.vocab] < 3:
        yield Constraint(f.vocab, "its padding, end and start tokens need a row each", 3)
    width, heads, kv_heads = (v[OF_ENCODER[n]] for n in (f.width, f.heads, f.kv_heads))
    if width % heads or heads % kv_heads:
        reason = f"the encoder’s {heads} heads must divide its width, and share {kv_heads} evenly"
        yield Constraint(f.heads, reason)


t5gemmas = Family(
    fields={
        f.tied: Flag("tie_word_embeddings"),
        f.ffn_bias: 0,
        f.gated: 1,
        f.positions: "rotary",
        f.norm: "rms",
        f.allows_uneven_heads: 1,
        f.heads_divide_width: 1,
        f.needs_padding_token: 1,
    },
    body=group(token_table(), position_table()),
    constraints=_constraints,
)

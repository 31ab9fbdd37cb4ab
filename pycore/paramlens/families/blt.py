"""The Byte Latent Transformer: small stacks turn bytes into patches for a large one, and back."""

from ..model import fields as f
from ..model.blocks.attention import PROJECTIONS, WIDTH_OVER_HEADS, cross
from ..model.blocks.compose import (
    as_input,
    group,
    in_section,
    layers,
    linear,
    named,
    norm_before,
    unless,
    weights,
)
from ..model.blocks.decoder import FINAL_NORM, NORMS, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import NO_HEAD, output_table
from ..model.config import Config
from ..model.draft import Draft, section
from ..model.expressions import Amount, Elsewhere, Field, Values, choose, follows
from ..model.family import Family, Head
from ..model.layers import Block, Section
from ..model.readers import Fields, Flag, Read, Size, Tower, omit, under
from ._decoders import DECODER_SIZES, NO_BIASES

_encoder, _decoder, _patcher = (Field[Values](name) for name in ("encoder", "decoder", "patcher"))
_pieces, _everywhere = Field[int]("pieces"), Field[int]("crosses_everywhere")
_global_width = Field[int]("global_width")
_bytes, _is_head = Field[int]("byte_rows"), Field[int]("table_is_head", 0)
_hash_tables, _hash_rows = Field[int]("hash_tables"), Field[int]("hash_rows")


def _ffn(config: Config) -> Amount:
    """Null and 0 both mean eight thirds of the width."""
    name = "intermediate_size"
    stated = not config.is_null(name) and config.size(name, low=0)
    return stated or follows(8 * f.width // 3, "8/3 × width")


def _repeated(part: str, name: str, field: Field[int], home: str, key: str) -> Read:
    """A size that a part states again. If the two agree, it follows the setting."""

    def read(config: Config) -> Amount:
        size = config.section(part).size(name)
        return field if size == config.section(home).size(key) else size

    return Read(read)


def _read_hash_tables(config: Config) -> int:
    lengths = len(config.sizes("encoder_hash_byte_group_size") or range(6))
    return lengths * config.size("encoder_hash_byte_group_nb_functions", low=0)


_STACK: Fields = {**omit(DECODER_SIZES, f.head_dim), f.ffn: Read(_ffn)}
_STYLE: Fields = {**NO_BIASES, f.head_dim: WIDTH_OVER_HEADS, f.gated: 1, f.norm: "rms"}
_SMALL: Fields = {**_STACK, **_STYLE, f.vocab: Size("vocab_size")}
_LOCAL: Fields = {
    **_STACK,
    **_STYLE,
    _pieces: Size("cross_attn_k"),
    _everywhere: Flag("cross_attn_all_layers"),
}
_LAYER = group(PROJECTIONS, FEED_FORWARD, NORMS)
_CROSS = layers(
    cross(PROJECTIONS),
    norm_before("cross", "cross.query_norm", "Before cross-attention’s queries"),
    norm_before("cross", "cross.key_norm", "Before cross-attention’s keys"),
    where=choose(_everywhere, f.EVERY_LAYER, 1),
)


def _resize(name: str, label: str, inputs: Amount, outputs: Amount) -> Block:
    return linear(name, label, "other", inputs, outputs, term="patch_resize")


def _part(scope: Field[Values], section: Section, *blocks: Block) -> Block:
    own = in_section(section, named(scope.name, *blocks, label=scope.name.capitalize()))
    return tuple(spec._replace(repeat=spec.repeat._replace(scope=scope)) for spec in own)


def _adapt(family: Family, config: Config) -> Family:
    if not config.flag("patch_in_forward"):
        return family
    patcher = _part(
        _patcher, "tower", token_table(), layers(_LAYER), FINAL_NORM, output_table(tied=0)
    )
    return family.changed(fields={_patcher: Tower("patcher_config", _SMALL)}, towers=patcher)


def _write(draft: Draft) -> None:
    v = draft.values
    section(draft.data, "global_config")["intermediate_size"] = v[f.ffn]
    section(draft.data, "encoder_config")["vocab_size"] = v[_bytes]
    section(draft.data, "decoder_config")["hidden_size_global"] = v[_global_width]


_ENCODER_WIDTH, _DECODER_WIDTH = Elsewhere(f.width, _encoder), Elsewhere(f.width, _decoder)
_PATCH_WIDTH = _ENCODER_WIDTH * _pieces
# A tied table takes the head's shape.
_TABLE = token_table(
    choose(_is_head, _DECODER_WIDTH, _ENCODER_WIDTH), choose(_is_head, f.vocab, _bytes)
)
_BODY = group(
    _TABLE,
    _part(
        _encoder,
        "encoder",
        layers(_LAYER),
        _CROSS,
        _resize("patches", "Patch", f.width, _pieces * f.width),
    ),
    as_input(
        weights(
            "embedding.hashes",
            "Hashed n-gram tables",
            "token_embedding",
            _hash_tables * _hash_rows,
            _ENCODER_WIDTH,
        )
    ),
    unless(
        _PATCH_WIDTH.equals(f.width), as_input(_resize("patches", "Patch", _PATCH_WIDTH, f.width))
    ),
    layers(_LAYER),
    _part(
        _decoder,
        "decoder",
        as_input(_resize("patches", "Patch", Elsewhere(_global_width), _pieces * f.width)),
        layers(_LAYER),
        _CROSS,
        FINAL_NORM,
    ),
)

blt = Family().derive(
    "blt",
    "Byte Latent Transformer",
    fields={
        **under("global_config", _STACK),
        **_STYLE,
        f.vocab: Size("vocab_size"),
        f.tied: Flag("tie_word_embeddings"),
        f.allows_uneven_heads: 1,
        _encoder: Tower("encoder_config", _LOCAL),
        _decoder: Tower("decoder_config", _LOCAL),
        _bytes: _repeated("encoder_config", "vocab_size", f.vocab, "", "vocab_size"),
        _global_width: _repeated(
            "decoder_config", "hidden_size_global", f.width, "global_config", "hidden_size"
        ),
        _pieces: Size("cross_attn_k"),
        _hash_tables: Read(_read_hash_tables),
        _hash_rows: Size("encoder_hash_byte_group_vocab"),
        f.costs_withheld: "How many bytes make a patch depends on the text, so we do not model "
        "its cache or its FLOPs.",
    },
    body=_BODY,
    heads={
        "ForCausalLM": Head(output_table(_DECODER_WIDTH), {_is_head: f.tied}, ties=True),
        "Model": NO_HEAD,
    },
    adapt=_adapt,
    write=_write,
)

"""Llama 3.2 Vision, in which some layers attend to the image instead of the text."""

from ..model import fields as f
from ..model.blocks.attention import (
    ATTENTION,
    HEAD_NORMS,
    PROJECTIONS,
    WIDTH_OVER_HEADS,
    cross,
    without_encoder,
)
from ..model.blocks.compose import (
    as_input,
    count_layers,
    group,
    layers,
    linear,
    named,
    only_in,
    runs,
    tower,
    using,
    weights,
    within,
)
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import NO_HEAD, output_table
from ..model.blocks.towers import IMAGE_ENCODER, MULTIMODAL, PATCHES, projector, text_only
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Amount, Elsewhere, Expr, Field
from ..model.family import Family, Head
from ..model.layers import Block
from ..model.patterns import depth_of, layers_where, listed
from ..model.readers import Fields, Read, Size, Tower
from ._decoders import decoder
from ._image_encoders import CLIP

_EXTRA_TOKENS = 8
"""Rows that the token table has and the output table lacks, so the two are never tied."""
_cross_layers, _global_layers = Field[int]("cross_layers"), Field[int]("global_layers")
_tiles, _ratios, _output = Field[int]("tiles"), Field[int]("ratios"), Field[int]("output")


def _read_cross_layers(config: Config) -> Expr[int]:
    indices = config.sizes("cross_attention_layers")
    return layers_where(listed(range(3, 40, 5) if indices is None else indices, depth_of(config)))


def _aspect_ratios(config: Config) -> int:
    ratios = config.get("supported_aspect_ratios")
    if not isinstance(ratios, list | None):
        config.reject("supported_aspect_ratios", "must be a list")
    return 8 if ratios is None else len(ratios)


def _tile_table(name: str, label: str, rows_per_tile: Amount = 1) -> Block:
    """A row for each aspect ratio, and one for padding."""
    table = weights("table", "Table", "tower", _ratios + 1, _tiles * f.width * rows_per_tile)
    return named(name, table, weights("gate", "Gate", "tower", 1), label=label)


def _write(draft: Draft) -> None:
    if draft.changed(f.layers):
        draft.put("cross_attention_layers", draft.indices(_cross_layers))


_ATTENTION_GATE = weights(
    "attention.gate", "Attention’s gate", "attention", 1, term="attention.switch"
)
_FFN_GATE = weights("ffn.output_gate", "Feed-forward’s gate", "ffn", 1)
_CROSS = cross(PROJECTIONS, HEAD_NORMS, _ATTENTION_GATE) + within("ffn", cross(_FFN_GATE))
_SELF_LAYERS = Expr(count_layers, f.layers, ~_cross_layers)
_LAYERS = layers(
    only_in(~_cross_layers, ATTENTION),
    only_in(_cross_layers, without_encoder(_CROSS)),
    runs(FEED_FORWARD, _SELF_LAYERS, f.layers),
    NORMS,
)
_UNTIED = Head(output_table(tied=False))
_TEXT = decoder.derive(
    "mllama_text_model",
    "Llama 3.2 Vision",
    fields={f.head_dim: WIDTH_OVER_HEADS, _cross_layers: Read(_read_cross_layers)},
    without=[f.tied],
    body=using(stack(_LAYERS), {f.vocab: f.vocab + _EXTRA_TOKENS}),
    heads={"ForCausalLM": _UNTIED},
    write=_write,
)
_VISION: Fields = {
    **IMAGE_ENCODER,
    f.heads: Size("num_attention_heads"),
    f.qkv_bias: 0,
    f.output_bias: 0,
    _global_layers: Size("num_global_layers", low=0),
    _tiles: Size("max_num_tiles"),
    _ratios: Read(_aspect_ratios),
    _output: Size("vision_output_dim"),
}
_GLOBAL = layers(ATTENTION, FEED_FORWARD, NORMS, _ATTENTION_GATE, _FFN_GATE, depth=_global_layers)
_ENCODER = group(
    CLIP,
    as_input(
        _tile_table("tile_positions", "Positions in tiles", PATCHES + 1),
        _tile_table("tiles_before", "Tiles, before"),
    ),
    _tile_table("tiles_after", "Tiles, after"),
    named("global", _GLOBAL, label="Across tiles"),
)


def _adapt(family: Family, config: Config) -> Family:
    named = str(config.get("architectures") or "ForCausalLM")
    return text_only(family) if "ForCausalLM" in named else family


mllama = MULTIMODAL.derive(
    "mllama",
    "Llama 3.2 Vision",
    text=_TEXT,
    fields={f.vision: Tower("vision_config", _VISION)},
    towers=group(
        tower(f.vision, "Vision", _ENCODER),
        projector(linear("output", "Output", "tower", Elsewhere(_output, f.vision), f.width, True)),
    ),
    heads={"ForConditionalGeneration": _UNTIED, "Model": NO_HEAD, "ForCausalLM": _UNTIED},
    class_aliases={"MllamaForCausalLM": "ForCausalLM"},
    adapt=_adapt,
)

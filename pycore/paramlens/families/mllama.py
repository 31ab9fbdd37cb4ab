"""Llama 3.2 Vision, in which some layers attend to the image instead of the text."""

from ..model.blocks.attention import ATTENTION, HEAD_NORMS, WIDTH_OVER_HEADS
from ..model.blocks.compose import Block, group, layers, linear, named, tower, using, weights
from ..model.blocks.decoder import FINAL_NORM, NORMS
from ..model.blocks.embeddings import EMBEDDINGS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import output_table
from ..model.blocks.layer_lists import Among, listed_among
from ..model.blocks.towers import ENCODER_LAYERS, WITHOUT_TOWERS
from ..model.config import Config
from ..model.family import Family, Head
from ..model.fields import Read, Section, Size, omit, under, with_defaults
from ..model.values import Follows, Values
from . import _image_encoders, llama
from ._image_encoders import CLIP_BODY, projector

_EXTRA_TOKENS = 8
"""Rows that the token table has and the output table lacks, so the two are never tied."""
_LLAMA = with_defaults(
    llama.FIELDS, vocab=128_256, context=131_072, layers=40, kv_heads=8, ffn=14_336
)


def _crossing(config: Config) -> Among:
    indices = config.sizes("cross_attention_layers")
    depth = _LLAMA["layers"].read(config, "layers")
    return listed_among(range(3, 40, 5) if indices is None else indices, depth)


def _aspect_ratios(config: Config) -> int:
    ratios = config.get("supported_aspect_ratios")
    if not isinstance(ratios, list | None):
        config.reject("supported_aspect_ratios", "must be a list")
    return 8 if ratios is None else len(ratios)


_TEXT = omit(_LLAMA, "tied") | {
    **llama.NO_BIASES,
    "head_dim": WIDTH_OVER_HEADS,
    "crossing": Read(_crossing),
    "cross_layers": Follows(lambda v: v["crossing"](v["layers"])),
}
_VISION = with_defaults(
    _image_encoders.FIELDS, width=1280, layers=32, ffn=5120, image=448, patch=14
) | {
    "heads": Size(("num_attention_heads", "attention_heads"), 16),
    "qkv_bias": 0,
    "output_bias": 0,
    "global_layers": Size("num_global_layers", 8, low=0),
    "tiles": Size("max_num_tiles", 4),
    "ratios": Read(_aspect_ratios),
    "output": Size("vision_output_dim", 7680),
}

_GATES = group(
    weights("attention.gate", "Attention’s gate", "attention", 1),
    weights("ffn.output_gate", "Feed-forward’s gate", "ffn", 1),
)
_BODY = group(
    using(EMBEDDINGS, vocab=lambda v: v["vocab"] + _EXTRA_TOKENS),
    layers(ATTENTION, count=lambda v: v["layers"] - v["cross_layers"]),
    layers(
        named("cross", ATTENTION, HEAD_NORMS, _GATES, label="Cross-attention"), count="cross_layers"
    ),
    layers(FEED_FORWARD, NORMS),
    FINAL_NORM,
)


def _tile_table(name: str, label: str, per_patch: bool = False) -> Block:
    """A row for each aspect ratio, and one for padding."""

    def size(v: Values) -> int:
        return int(v["tiles"] * v["width"] * (v["patches"] + 1 if per_patch else 1))

    table = weights("table", "Table", "tower", lambda v: v["ratios"] + 1, size)
    return named(name, table, weights("gate", "Gate", "tower", 1), label=label)


_TOWERS = group(
    tower(
        "vision",
        "Vision",
        CLIP_BODY,
        _tile_table("tile_positions", "Positions in tiles", per_patch=True),
        _tile_table("tiles_before", "Tiles, before"),
        _tile_table("tiles_after", "Tiles, after"),
        using(
            named("global", ENCODER_LAYERS, layers(_GATES), label="Across tiles"),
            layers="global_layers",
        ),
    ),
    projector(linear("output", "Output", "tower", lambda v: v["vision"]["output"], "width", True)),
)
_TOWER_FIELDS = {"vision": Section("vision_config", _VISION)}
_OUTPUT = output_table(tied=False)

_WHOLE = Family(
    "mllama",
    "Llama 3.2 Vision",
    under("text_config", _TEXT),
    _BODY,
    {
        "MllamaForConditionalGeneration": Head(group(_TOWERS, _OUTPUT), _TOWER_FIELDS),
        "MllamaModel": Head(_TOWERS, _TOWER_FIELDS),
        "MllamaForCausalLM": Head(_OUTPUT, WITHOUT_TOWERS),
    },
)
_TEXT_ONLY = _WHOLE._replace(
    title="Llama 3.2 Vision (text only)",
    classes={"MllamaForCausalLM": Head(_OUTPUT, WITHOUT_TOWERS)},
)


def _adapt(config: Config) -> Family:
    """Given no class, transformers' causal-LM loader builds the language model alone."""
    return _WHOLE if config.get("architectures") else _TEXT_ONLY


FAMILY = _WHOLE._replace(adapt=_adapt)

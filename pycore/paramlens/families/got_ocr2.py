"""GOT-OCR 2: any decoder, and SAM's encoder, most of whose layers attend within windows."""

from ..model import fields as f
from ..model.blocks.compose import group, layers, linear, norm, only_in, tower, weights, when
from ..model.blocks.decoder import NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import (
    IMAGE_ENCODER,
    MULTIMODAL,
    UNSPLIT_ATTENTION,
    kernels,
    patch_matrix,
    positions,
    projector,
)
from ..model.config import Config
from ..model.expressions import Amount, Elsewhere, Expr, Field
from ..model.layers import Block
from ..model.patterns import depth_of, layers_where, listed
from ..model.readers import Fields, Flag, Read, Size, Tower
from ._tying import TIED_AT_TOP

_outputs, _window = Field[int]("output_channels"), Field[int]("window_side")
_has_table, _has_distances = Field[int]("position_table"), Field[int]("distance_tables")
_global_layers = Field[int]("global_layers")
_SIDE, _OUTPUTS = f.image // f.patch, Elsewhere(_outputs, f.vision)


def _read_global_layers(config: Config) -> Expr[int] | int:
    name = "global_attn_indexes"
    indices = config.sizes(name)
    if not config.size("window_size", low=0):
        return f.EVERY_LAYER
    return layers_where(
        listed(config.default(name) if indices is None else indices, depth_of(config))
    )


def _distances(name: str, label: str, side: Amount) -> Block:
    """A row for each distance down, and for each across."""
    return weights(
        f"attention.{name}", label, "attention", 2, 2 * side - 1, f.head_dim, term="patch_distances"
    )


_VISION: Fields = {
    **IMAGE_ENCODER,
    f.heads: Size("num_attention_heads"),
    f.ffn: Size("mlp_dim"),
    f.qkv_bias: Flag("qkv_bias"),
    _outputs: Size("output_channels"),
    _window: Size("window_size", low=0),
    _has_table: Flag("use_abs_pos"),
    _has_distances: Flag("use_rel_pos"),
    _global_layers: Read(_read_global_layers),
}
_DISTANCES = group(
    only_in(_global_layers, _distances("distances", "Distances in the image", _SIDE)),
    only_in(~_global_layers, _distances("window_distances", "Distances in a window", _window)),
)
_ENCODER = group(
    patch_matrix(bias=True),
    when(_has_table, positions(_SIDE, _SIDE)),
    layers(UNSPLIT_ATTENTION, when(_has_distances, _DISTANCES), FEED_FORWARD, NORMS),
    kernels("neck1", "First neck", f.width, _outputs, bias=False),
    norm("neck1_norm", "After the first neck", _outputs),
    kernels("neck2", "Second neck", 3, 3, _outputs, _outputs, bias=False),
    norm("neck2_norm", "After the second neck", _outputs),
)

got_ocr2 = MULTIMODAL.derive(
    "got_ocr2",
    "GOT-OCR 2",
    fields={**TIED_AT_TOP, f.vision: Tower("vision_config", _VISION)},
    towers=group(
        tower(f.vision, "Vision", _ENCODER),
        projector(
            kernels(
                "merge1", "First merging", 3, 3, _OUTPUTS, 2 * _OUTPUTS, bias=False, term="merge"
            ),
            kernels(
                "merge2", "Second merging", 3, 3, 2 * _OUTPUTS, f.width, bias=False, term="merge"
            ),
            linear("output", "Output", "tower", f.width, f.width, bias=True),
        ),
    ),
)

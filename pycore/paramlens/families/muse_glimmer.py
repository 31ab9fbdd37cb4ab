from ..model import fields as f
from ..model.blocks.attention import ATTENTION, output_gate
from ..model.blocks.compose import group, linear, tower
from ..model.blocks.decoder import SANDWICH_NORMS
from ..model.blocks.towers import (
    ENCODER_LAYERS,
    IMAGE_ENCODER,
    MULTIMODAL,
    normed_layers,
    patch_matrix,
    positions,
    projector,
)
from ..model.config import Config
from ..model.expressions import Field
from ..model.patterns import LayerRule, all_but, every
from ..model.readers import Fields, Size, Tower, omit
from ..model.windows import Window
from ._decoders import decoder
from ._tying import TIED_AT_TOP

_rows, _columns = Field[int]("rows"), Field[int]("columns")
_input, _inner = Field[int]("projector_input"), Field[int]("projector_width")
_VISION: Fields = {
    **omit(IMAGE_ENCODER, f.image, f.channels),
    f.frames: Size("patch_temporal"),
    _rows: Size("pos_emb_height"),
    _columns: Size("pos_emb_width"),
}
_ENCODER = group(
    patch_matrix(channels=3 * f.frames), positions(_rows, _columns), normed_layers(ENCODER_LAYERS)
)


def _windowed(config: Config) -> LayerRule:
    """All but every fourth, counted back from the last."""
    return all_but(lambda depth: every(4, (depth - 1) % 4)(depth))


muse_glimmer = MULTIMODAL.derive(
    "muse_glimmer",
    "Muse Glimmer",
    text=decoder.derive(
        "muse_glimmer_text",
        "Muse Glimmer",
        fields={f.heads_divide_width: 1},
        attention=group(ATTENTION, output_gate()),
        norms=SANDWICH_NORMS,
        window=Window(_windowed),
    ),
    fields={
        **TIED_AT_TOP,
        f.vision: Tower("vision_config", _VISION),
        _input: Size("out_hidden_size"),
        _inner: Size("projector_hidden_size"),
    },
    towers=group(
        tower(f.vision, "Vision", _ENCODER),
        projector(
            linear("input", "Input", "tower", _input, _inner),
            linear("middle", "Middle", "tower", _inner, _inner),
            linear("output", "Output", "tower", _inner, f.width),
        ),
    ),
)

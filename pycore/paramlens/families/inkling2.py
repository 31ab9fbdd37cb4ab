from ..model import fields as f
from ..model.blocks.compose import group, tower
from ..model.blocks.heads import NO_HEAD
from ..model.blocks.towers import IMAGE_ENCODER, INPUT_NORM, MULTIMODAL, patch_matrix, positions
from ..model.config import Config
from ..model.expressions import Elsewhere, Field
from ..model.readers import Fields, Flag, Read, Size, Tower, omit
from ._image_encoders import CLASS_TOKEN, SCALED_LAYERS, ffn_by_ratio
from ._projectors import (
    image_output,
    merge_side,
    projector_bias,
    projector_width,
    two_matrices,
    with_output,
)
from .inkling2_text import inkling2_text

_side = Field[int]("side")


def _ffn(config: Config) -> int:
    if config.is_null("intermediate_size"):
        return ffn_by_ratio(config, config.size("hidden_size"))
    return config.size("intermediate_size")


_VISION: Fields = {
    **omit(IMAGE_ENCODER, f.image),
    f.ffn: Read(_ffn),
    _side: Size("posemb_grid_size"),
    merge_side: Size("spatial_merge_size"),
    projector_width: Size("projection_hidden_dim"),
    projector_bias: Flag("projector_bias"),
}
_PROJECTOR = two_matrices(
    f.width * merge_side * merge_side, projector_width, Elsewhere(image_output), projector_bias
)
_ENCODER = group(
    patch_matrix(),
    CLASS_TOKEN,
    positions(_side * _side + 1),
    INPUT_NORM,
    SCALED_LAYERS,
)

inkling2 = with_output(MULTIMODAL, image_output, "vision_config", "text_hidden_size").derive(
    "inkling2",
    "Inkling 2",
    text=inkling2_text,
    fields={f.vision: Tower("vision_config", _VISION)},
    towers=group(
        tower(f.vision, "Vision", _ENCODER),
        tower(f.vision, "Projector", _PROJECTOR, name="projector"),
    ),
    heads={"ForConditionalGeneration": inkling2_text.heads["ForCausalLM"], "Model": NO_HEAD},
)

from ..model import fields as f
from ..model.blocks.compose import when
from ..model.blocks.towers import MULTIMODAL, projector
from ..model.expressions import Field
from ..model.readers import Fields, Flag, Size
from ._image_encoders import with_chosen_encoder
from ._projectors import (
    SQUARE_WIDTH,
    input_norm,
    merge_side,
    projector_bias,
    projector_width,
    two_matrices,
)

_normed = Field[int]("projector_norm")
PROJECTOR_FIELDS: Fields = {
    projector_width: Size("projector_hidden_size"),
    projector_bias: Flag("projector_bias"),
}

lfm2_vl = MULTIMODAL.derive(
    "lfm2_vl",
    "LFM2-VL",
    fields={
        **PROJECTOR_FIELDS,
        f.tied: Flag(("tie_embedding", "tie_word_embeddings")),
        merge_side: Size("downsample_factor"),
        _normed: Flag("projector_use_layernorm"),
    },
    towers=projector(
        when(_normed, input_norm(SQUARE_WIDTH)),
        two_matrices(SQUARE_WIDTH, projector_width, bias=projector_bias),
    ),
    adapt=with_chosen_encoder,
)

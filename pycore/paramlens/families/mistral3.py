"""Mistral Small 3.1 and later: LLaVA, with neighbouring patches merged before the projector."""

from ..model.blocks.compose import linear, norm
from ..model.blocks.towers import IMAGE_WIDTH, projector
from ..model.readers import Size
from ._image_encoders import with_chosen_encoder
from ._projectors import SQUARE_WIDTH, merge_side
from ._tying import tied_as_published
from .llava import PROJECTION, llava

mistral3 = llava.derive(
    "mistral3",
    "Mistral 3",
    fields={merge_side: Size("spatial_merge_size")},
    towers=projector(
        norm("norm", "Input norm", IMAGE_WIDTH, "rms"),
        linear("merge", "Merging", "tower", SQUARE_WIDTH, IMAGE_WIDTH),
        PROJECTION,
    ),
    adapt=lambda family, config: tied_as_published(with_chosen_encoder(family, config), config),
)

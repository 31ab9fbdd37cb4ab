from ..model.blocks.towers import projector
from ._projectors import SQUARE_WIDTH, input_norm
from .cohere2_vision import GATED_PROJECTION, cohere2_vision

aya_vision = cohere2_vision.derive(
    "aya_vision", "Aya Vision", towers=projector(input_norm(SQUARE_WIDTH), GATED_PROJECTION)
)

from ..model.blocks.towers import projector
from ..model.draft import Draft
from ._projectors import SQUARE_WIDTH, input_norm
from .cohere2_vision import GATED_PROJECTION, cohere2_vision


def _write(draft: Draft) -> None:
    """transformers' default tower has 14 heads, which do not divide its width."""
    if draft.data.get("vision_config") is None:
        usual = draft.model.family.facts.sections["vision_config"]["if_absent"]
        draft.data["vision_config"] = {**usual, "num_attention_heads": 16}


aya_vision = cohere2_vision.derive(
    "aya_vision",
    "Aya Vision",
    towers=projector(input_norm(SQUARE_WIDTH), GATED_PROJECTION),
    write=_write,
)

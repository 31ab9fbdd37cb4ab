"""transformers builds each family's designs with our count, and runs the small ones."""

import pytest

from paramlens.features.design.brief import Brief, Budget
from paramlens.features.design.search import design
from paramlens.features.export.transformers_config import transformers_export
from paramlens.sources.presets import preset
from tests.reference.exported import instantiated, run_forward

from .test_design import every_family

MORE_ROOM = {
    "blt": 3_350_000_000,
    "gemma3n": 70_000_000,
    "gemma3n_text": 70_000_000,
    "qwen4_exp": 51_200_000_000,
    "zamba2": 35_000_000,
}
"""For tables that no setting makes small, and for Zamba2, whose mixer has heads 640 wide."""


@pytest.mark.full
@pytest.mark.parametrize("model_type", every_family())
def test_designs_run_in_transformers(model_type):
    like = preset("whisper-tiny") if model_type == "whisper" else every_family()[model_type]
    # transformers ties T5's head whatever its config says.
    pins = {"vocab": 1000, "tied": 1} if model_type == "t5" else {"vocab": 1000}
    brief = Brief(like, {key: pin for key, pin in pins.items() if key in like.settings})
    limit = 25_000_000 + like.inventory.roles["tower"] + MORE_ROOM.get(model_type, 0)
    found = design(brief, Budget(limit))
    assert len(found) >= 3
    for candidate in found[::2]:
        built = instantiated(transformers_export(candidate.model))
        assert built.num_parameters() == candidate.model.inventory.total
        run_forward(built)

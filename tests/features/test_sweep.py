import pytest
from hypothesis import given
from hypothesis import strategies as st

from paramlens import ModelError
from paramlens.features.sweep.sweep import VocabLine, sweep
from paramlens.model.editing import edit
from paramlens.sources.presets import preset
from tests.reference.gpt2_shapes import random_settings


def vocab_where_tables_pass_half(model):
    return VocabLine(model).tables_pass_half()


def values(*arguments):
    return [point.value for point in sweep(preset("gpt2"), *arguments)]


def test_vocabulary_runs_from_256_to_a_million_through_the_model():
    found = values("vocab")
    assert (found[0], found[-1]) == (256, 1_000_000)
    assert 50_257 in found
    assert found == sorted(set(found))


def test_only_valid_values_are_swept():
    assert all(width % 12 == 0 for width in values("width"))
    assert values("heads")[:8] == [1, 2, 3, 4, 6, 8, 12, 16]
    assert values("layers")[0] == 0
    assert values("tied") == [0, 1]
    assert values("norm") == ["layer", "rms", "none"]


@pytest.mark.parametrize("arguments", [("width", "769", "779"), ("vocab", "9", "3"), ("tied", "1")])
def test_an_empty_or_meaningless_range_is_refused(arguments):
    with pytest.raises(ModelError):
        values(*arguments)


def test_gpt2_passes_half_where_arithmetic_says():
    # The layers and norms are 85,056,000, and the position table 786,432.
    assert vocab_where_tables_pass_half(preset("gpt2")) == (85_056_000 - 786_432) // 768 + 1
    assert vocab_where_tables_pass_half(edit(preset("gpt2"), {"layers": "1M"})) is None


@given(st.integers(0, 10**6))
def test_the_crossing_is_the_first_vocabulary_over_half(seed):
    model = edit(preset("gpt2"), random_settings(seed))

    def over_half(vocab):
        inventory = model.replace({"vocab": vocab}).inventory
        tables = sum(inventory.roles[r] for r in ("token_embedding", "position_embedding", "head"))
        return 2 * tables > inventory.total

    found = vocab_where_tables_pass_half(model)
    assert over_half(found)
    assert found == 1 or not over_half(found - 1)

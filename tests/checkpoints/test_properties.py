"""Seeded properties of both readers and of links."""

from math import prod

import gguf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paramlens
from paramlens.sources.checkpoints import protocol

from . import fuzz
from .files import NUMPY, read_bytes, write_gguf, write_safetensors

PIECES = "model layers 0 1 17 self_attn mlp experts q_proj norm lm_head embed_tokens wte é <b>"
NAMES = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=4).map(".".join)
SHAPES = st.lists(st.integers(1, 5), max_size=4)
EDITS = st.lists(
    st.tuples(
        st.integers(0, 10**6),
        st.integers(0, 3),
        st.one_of(
            st.binary(max_size=3), st.sampled_from([b"9", b"-1", b"\xff" * 8, b"null", b"[]"])
        ),
    ),
    min_size=1,
    max_size=3,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.fixture(scope="module")
def seeds(folder):
    return fuzz.seeds(folder)


@settings(max_examples=40)
@given(st.dictionaries(NAMES, st.tuples(st.sampled_from([*NUMPY]), SHAPES), min_size=1))
def test_safetensors_gives_back_what_its_package_wrote(folder, drawn):
    drawn |= {"wpe.weight": ("F32", [2, 2])}
    tensors = {name: (dtype, *shape) for name, (dtype, shape) in drawn.items()}
    data = write_safetensors(folder / "a.safetensors", tensors).read_bytes()
    model = fuzz.check(lambda: read_bytes({"a.safetensors": data}))
    held = model.checkpoint
    assert model.inventory.total <= held.stored == sum(prod(s) for _, s in drawn.values())
    if all(dtype.startswith("F") for dtype, _ in drawn.values()):
        assert model.inventory.total == held.stored
    header = 8 + int.from_bytes(data[:8], "little")
    assert held.storage().size + held.buffer_bytes == len(data) - header


@settings(max_examples=40)
@given(
    st.dictionaries(
        NAMES, st.tuples(st.sampled_from(gguf.GGMLQuantizationType), SHAPES), min_size=1
    ),
    st.lists(st.text(max_size=30), min_size=1, max_size=30),
    st.sampled_from(gguf.GGUFEndian),
    st.integers(24, 200),
)
def test_gguf_agrees_with_its_package_wherever_the_ranges_end(folder, drawn, tokens, order, first):
    tensors = {name: (kind.name, *shape[:3], 256) for name, (kind, shape) in drawn.items()}
    tensors["wpe.weight"] = ("F32", 2, 2)
    path = write_gguf(
        folder / "a.gguf", tensors, lambda w: w.add_token_list(tokens), endianess=order
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(protocol, "FIRST_BYTES", first)
        model = fuzz.check(lambda: read_bytes({"a.gguf": path.read_bytes()}))
    theirs = gguf.GGUFReader(path).tensors
    assert model.checkpoint.stored == sum(tensor.n_elements for tensor in theirs)
    size = model.checkpoint.storage().size + model.checkpoint.buffer_bytes
    assert size == sum(tensor.n_bytes for tensor in theirs)


@pytest.mark.parametrize("reader", fuzz.CHECKS)
@settings(max_examples=120)
@given(st.integers(0, 5), EDITS)
def test_a_damaged_input_is_read_soundly_or_refused_in_a_line(seeds, reader, which, edits):
    data = seeds[reader][which % len(seeds[reader])]
    for where, length, new in edits:
        at = where % len(data)
        data = data[:at] + new + data[at + length :]
    fuzz.CHECKS[reader](data)


@pytest.mark.parametrize("write", [write_safetensors, write_gguf])
def test_a_file_cut_anywhere_says_that_it_is_truncated(folder, write):
    data = write(folder / "whole", {"a": ("F32", 8), "b": ("F32", 16)}).read_bytes()
    for length in range(1, len(data)):
        try:
            said = " ".join(paramlens.Count(read_bytes({"a.gguf": data[:length]})).notes)
        except paramlens.ModelError as error:
            said = str(error)
        assert "truncated" in said, length

"""Each bad file gets one line that names the cause."""

import io
import json
import pickle
import struct
import zipfile
from itertools import product

import pytest

import paramlens
from paramlens.hosts.terminal.main import main
from paramlens.sources.checkpoints import folding, protocol

from .files import framed, header_of, read_bytes

HEADER, SIZE = header_of({"a": ("F32", 4, 4)})


def described(**tensors):
    fields = {
        name: {"dtype": "F32", "shape": shape, "data_offsets": offsets}
        for name, (shape, offsets) in tensors.items()
    }
    return framed(json.dumps(fields).encode()) + bytes(64)


def gguf(tensors=0, keys=0, rest=b"", version=3):
    return b"GGUF" + struct.pack("<IQQ", version, tensors, keys) + rest + bytes(200)


def text(name):
    return struct.pack("<Q", len(name)) + name


def record(name, size, offset=0, kind=0):
    return text(name) + struct.pack("<IQIQ", 1, size, kind, offset)


def torch_archive():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("model/data.pkl", pickle.dumps({}))
    return buffer.getvalue()


BAD_FILES = [
    ("a.safetensors", b"", "is empty"),
    ("a.safetensors", bytes(5000), "unfinished download"),
    ("a.safetensors", HEADER + bytes(63), f"truncated.* {SIZE - 1} bytes.* {SIZE}"),
    ("a.safetensors", HEADER[:30], "truncated"),
    ("a.safetensors", b"\xff" * 8 + HEADER[8:], "claims a length of 18,446"),
    ("a.safetensors", b"\x09" + HEADER[1:], "not a JSON object"),
    ("a.safetensors", framed(b'{"a":' + b"[" * 10**5 + b"]" * 10**5 + b"}"), "not a JSON"),
    ("a.safetensors", framed(b"{}"), "no parameters"),
    ("a.safetensors", described(a=([4, 5], [0, 64])), "20 values.* 64 bytes"),
    ("a.safetensors", described(a=([-4, -4], [0, 64])), "impossible"),
    ("a.safetensors", described(a=([16.0], [0, 64])), "impossible"),
    ("a.safetensors", described(a=([16], [0, 64]), b=([16], [0, 64])), "overlap"),
    ("a.safetensors", b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
    ("a.bin", b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
    ("a.gguf", b"<!DOCTYPE html><html>", "web page"),
    ("a.gguf", b"Entry not found", "is text"),
    ("a.bin", pickle.dumps({}, protocol=2), "not one that torch.save wrote"),
    ("a.pt", torch_archive(), "no model's tensors"),
    ("a.bin", b"tjgg" + bytes(20), "came before GGUF"),
    ("a.gguf", gguf(version=1), "version 1"),
    ("a.gguf", gguf(version=4), "version 4"),
    ("a.gguf", gguf(tensors=2**60), "claims 1,152"),
    ("a.gguf", gguf(keys=1, rest=struct.pack("<Q", 2**50)), "claims a length"),
    ("a.gguf", gguf(keys=1, rest=text(b"k") + struct.pack("<IIQ", 9, 8, 2**50)), "claims a length"),
    ("a.gguf", gguf(keys=1, rest=text(b"k") + struct.pack("<IIQ", 9, 9, 2**50)), "nests"),
    ("a.gguf", gguf(keys=1, rest=text(b"k") + struct.pack("<I", 99)), "unknown type 99"),
    ("a.gguf", gguf(1, rest=record(b"a", 1000)), "truncated"),
    ("a.gguf", gguf(1, rest=record(b"a", 33, kind=2)), "impossible for Q4_0"),
    ("a.gguf", gguf(2, rest=record(b"a", 8) + record(b"a", 8, 32)), "twice"),
    ("a.gguf", gguf(2, rest=record(b"a", 9) + record(b"b", 8, 32)), "overlap"),
    ("a.safetensors.index.json", b'{"weight_map": {"a": "a.safe', "truncated or damaged"),
    ("a.safetensors.index.json", b'// edited\n{"weight_map": {}}', "not JSON"),
    ("a.safetensors.index.json", b'{"weight_map": {"a": "../a.safetensors"}}', "outside"),
    ("a.safetensors.index.json", b'{"weight_map": {"a": "/a.safetensors"}}', "outside"),
]


@pytest.mark.parametrize(("name", "data", "cause"), BAD_FILES, ids=[c for *_, c in BAD_FILES])
def test_a_bad_file_is_refused_by_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    for load in (lambda: paramlens.count(tmp_path / name), lambda: read_bytes({name: data})):
        with pytest.raises(paramlens.ModelError, match=cause):
            load()


def test_a_file_that_is_asked_for_is_refused_though_a_config_is_beside_it(tmp_path, capsys):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    (tmp_path / "model.safetensors").write_bytes(HEADER + bytes(9))
    assert main(["count", str(tmp_path / "model.safetensors")]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_a_header_saved_on_its_own_counts_and_says_so():
    count = paramlens.Count(read_bytes({"model.safetensors.header": HEADER}))
    assert count.stored == 16
    assert "Only the header" in count.notes[0]


def test_too_many_tensors_are_refused_before_they_are_parsed(monkeypatch):
    monkeypatch.setattr(protocol, "MOST_TENSORS", 2)
    header = header_of(dict.fromkeys("abc", ("F32", 1)))
    monkeypatch.setattr(json, "loads", None)
    with pytest.raises(paramlens.ModelError, match="limit of 2"):
        read_bytes({"a.safetensors": header})


def test_a_crowd_of_distinct_names_keeps_its_sums(monkeypatch):
    monkeypatch.setattr(folding, "MOST_KINDS", 1_500)
    words = ["".join(letters) for letters in product("abcdefghijk", repeat=3)]
    tensors = {f"{word}.{leaf}": ("F32", 2) for word in words for leaf in ("w", "inv_freq")}
    tensors["embed_tokens.weight"] = ("F32", 5, 2)
    count = paramlens.Count(read_bytes({"a.safetensors": header_of(tensors)}))
    assert (count.total, count.stored) == (2 * 11**3 + 10, 4 * 11**3 + 10)
    assert (count.roles["token_embedding"], len(count.tensors)) == (10, 2)

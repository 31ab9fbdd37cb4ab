"""torch.save and .npz files."""

import io
import json
import os
import sys
import zipfile

import numpy as np
import pytest

import paramlens

from . import files
from .files import read_bytes
from .torch_files import (
    ARGS,
    TOTAL,
    Tensor,
    archive,
    legacy,
    nanogpt,
    pickled,
    saved,
    training_checkpoint,
)


def count(data, name="model.pt"):
    return paramlens.Count(read_bytes({name: data}))


@pytest.mark.parametrize("write", [saved, legacy])
@pytest.mark.parametrize(
    ("value", "said"),
    [
        (nanogpt(), "one tensor"),
        (nanogpt("module."), "one tensor"),
        (training_checkpoint(), 'the optimiser\'s state ("optimizer")'),
        ({"state_dict": nanogpt("model.") | nanogpt("ema.")}, 'an averaged copy ("ema")'),
        ({"ema": nanogpt(), "model": nanogpt(), "loss": Tensor()}, 'an averaged copy ("ema")'),
        ({"gpt": nanogpt(), "samples": Tensor(9, 9)}, 'other tensors ("samples")'),
        ({"ema": nanogpt()}, 'checkpoint\'s "ema"'),
    ],
)
def test_the_model_is_found_and_the_rest_is_named(write, value, said):
    counted = count(write(value))
    assert (counted.total, counted.roles["head"]) == (TOTAL, 0)
    assert said in " ".join(counted.notes)


def test_a_checkpoints_own_config_is_used_only_if_it_gives_its_tensors():
    value = training_checkpoint()
    assert read_bytes({"ckpt.pt": saved(value)}).settings["heads"] == ARGS["n_head"]
    value["model"]["_orig_mod.extra.weight"] = Tensor(3, 5)
    assert count(saved(value)).total == TOTAL + 15


def test_views_count_once_and_parts_of_a_storage_each_count():
    flat, wide = Tensor(24), Tensor(4, 6)
    parts = {"a": Tensor(2, 6, of=flat), "b": Tensor(2, 6, of=flat, start=12)}
    columns = {f"c{n}": Tensor(4, 3, of=wide, start=n, strides=(6, 1)) for n in (0, 3)}
    assert count(saved(parts | columns)).total == 48
    assert count(saved(columns | {"t": Tensor(6, 4, of=wide, strides=(1, 6))})).total == 24
    with pytest.raises(paramlens.ModelError, match="overlap in part"):
        count(saved(parts | {"c": Tensor(12, of=flat, start=6)}))


def test_a_files_code_does_not_run(tmp_path, monkeypatch):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "payload.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    raw = pickled({"model": nanogpt(), "payload": Payload()})
    assert count(archive(raw[:-1] + b"cpayload\nrun\n)R0.")).total == TOTAL
    assert not (tmp_path / "ran").exists()
    assert "payload" not in sys.modules


def test_a_zip64_file_of_50_gigabytes_opens(tmp_path):
    path, size = tmp_path / "large.pt", 50 * 10**9
    with path.open("wb") as raw, zipfile.ZipFile(raw, "w") as file:
        file.writestr("large/data/0", b"")
        file.start_dir = raw.seek(size)  # A hole, so that it takes no room.
        file.writestr("large/data.pkl", pickled({"wte.weight": Tensor(125_000, 100_000)}))
    assert paramlens.count(path).total == size // 4


def test_shards_are_joined_and_safetensors_wins(tmp_path):
    tensors = [(name, Tensor(*shape)) for name, (_, *shape) in files.llama().items()]
    names = [f"pytorch_model-0000{n}-of-00002.bin" for n in (1, 2)]
    index = {"weight_map": {name: names[n % 2] for n, (name, _) in enumerate(tensors)}}
    held = {name: saved(dict(tensors[n::2])) for n, name in enumerate(names)} | {
        "pytorch_model.bin.index.json": json.dumps(index).encode(),
        "config.json": json.dumps(files.CONFIG).encode(),
        "optimizer.pt": saved({}),
    }
    for options in ({}, {"target": names[1]}, {"listed": False}):
        counted = paramlens.Count(read_bytes(held, **options))
        assert (counted.stored, counted.checkpoint["files"]) == (files.TOTAL, 2)
    held["model.safetensors"] = files.header_of(files.llama())
    assert read_bytes(held).checkpoint.contents.format == "safetensors"


@pytest.mark.parametrize("write", [np.savez, np.savez_compressed])
def test_npz(write):
    arrays = {"params/embed/embedding": (50, 8), "params/Dense_0/kernel": (8, 4), "step": ()}
    arrays["opt_state/mu/embed/embedding"] = (50, 8)
    write(stream := io.BytesIO(), **{name: np.zeros(shape) for name, shape in arrays.items()})
    assert count(stream.getvalue(), "a.npz").total == 432


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.pt", archive(pickled(nanogpt()), "constants.pkl"), "TorchScript.*torch.save"),
        ("a.pt", saved(nanogpt())[:-40], "truncated"),
        ("a.pt", legacy(nanogpt())[:-40], "truncated"),
        ("a.pt", saved(training_checkpoint()["optimizer"]), "no model's tensors"),
        ("a.pt", archive(b"\x80\x02N" + b"\x85" * 9999 + b"."), "nested"),
        ("a.pt", archive(b"\x80\x02Nr\xff\xff\xff\xff."), "no model's tensors"),
        ("consolidated.01.pth", saved(nanogpt()), "slice.*params.json"),
    ],
    ids=range(7),
)
def test_the_rest_is_refused_by_name(name, data, said):
    with pytest.raises(paramlens.ModelError, match=said):
        count(data, name)


@pytest.mark.full
def test_what_torch_itself_saves_and_prints(tmp_path):
    import torch
    from torch import nn

    layers = {
        "embed": nn.Embedding(50, 8),
        "encoder": nn.TransformerEncoderLayer(8, 2, 16),
        "lstm": nn.LSTM(8, 6, 2, bidirectional=True),
        "conv": nn.Conv2d(4, 8, 3, groups=2),
        "bn": nn.BatchNorm1d(8),
        "extra": nn.ParameterList([torch.zeros(3, 4)]),
        "head": nn.Linear(8, 50, bias=False),
    }
    model = nn.ModuleDict(layers)
    (path := tmp_path / "printed.txt").write_text(str(model))
    assert paramlens.count(path).total == sum(p.numel() for p in model.parameters())
    model.head.weight = model.embed.weight
    state = model.to(torch.bfloat16).state_dict()
    for value in (model, state, {"model": state, "rng": torch.get_rng_state()}):
        for zipped in (True, False):
            torch.save(value, path := tmp_path / "a.pt", _use_new_zipfile_serialization=zipped)
            assert paramlens.count(path).total == sum(p.numel() for p in model.parameters())

"""Shards, splits, folders with several sets of weights, and what reading them costs."""

import json

import gguf
import pytest

import paramlens
from paramlens.render.words import describe
from paramlens.sources.locate import load

from .files import (
    CONFIG,
    TOTAL,
    changes,
    header_of,
    llama,
    llama_gguf,
    read_bytes,
    write_gguf,
    write_safetensors,
    write_shards,
    write_sparse,
)

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 5\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("indexed", [True, False])
def test_shards_are_read_whole_from_the_folder_the_index_or_any_one(tmp_path, indexed):
    shards = write_shards(tmp_path, llama())
    if not indexed:
        (tmp_path / "model.safetensors.index.json").unlink()
    for source in (tmp_path, *tmp_path.iterdir()):
        count = paramlens.count(source)
        assert (count.stored, count.total, count.partial) == (TOTAL, TOTAL, False)
        assert count.checkpoint["file_bytes"] == sum(shard.stat().st_size for shard in shards)
        assert not any("several" in note for note in count.notes)


@pytest.mark.parametrize("config", [CONFIG, None])
@pytest.mark.parametrize("fault", ["missing", "LFS pointer", "truncated"])
def test_a_shard_that_cannot_be_read_makes_the_result_partial_by_name(tmp_path, config, fault):
    shard = write_shards(tmp_path, llama(), config=config)[1]
    held = paramlens.Count(read_bytes({"a.safetensors": shard.read_bytes()})).stored
    shard.write_bytes(shard.read_bytes()[:-9] if fault == "truncated" else POINTER)
    if fault == "missing":
        shard.unlink()
    count = paramlens.count(tmp_path)
    assert (count.partial, count.checkpoint["missing"]) == (True, [shard.name])
    assert (count.stored, count.total) == (TOTAL - held, TOTAL if config else TOTAL - held)
    assert changes(count) == ({"missing_files": held} if config else {})
    assert "partial" in repr(count)
    assert shard.name in count.notes[0]
    assert fault == "missing" or fault in count.notes[1]


def test_a_folder_that_cannot_be_listed_is_probed_in_three_round_trips(tmp_path):
    write_shards(tmp_path, llama(), count=7, config=CONFIG)
    batches = []
    model = read_bytes(contents(tmp_path), listed=False, batches=batches)
    assert (model.checkpoint.stored, model.has_config) == (TOTAL, True)
    assert [len(needs) for needs in batches] == [3, 1, 7]


def test_a_100_gigabyte_file_costs_one_small_read(tmp_path):
    tensors, batches = {"embed_tokens.weight": ("F16", 10**6, 50_000)}, []
    model = read_bytes({"a.safetensors": header_of(tensors)}, batches=batches)
    assert model.inventory.total == 50 * 10**9
    assert [need.end for needs in batches for need in needs] == [2**17]


@pytest.mark.parametrize("order", gguf.GGUFEndian)
@pytest.mark.parametrize("version", [2, 3])
def test_gguf_is_read_in_either_byte_order(tmp_path, order, version):
    path = write_gguf(tmp_path / "tiny-Q4_K.gguf", llama_gguf(), endianess=order)
    data = path.read_bytes()
    path.write_bytes(data[:4] + version.to_bytes(4, order.name.lower()) + data[8:])
    count = paramlens.count(path)
    assert (count.total, count.roles) == (TOTAL, paramlens.count(CONFIG).roles)
    assert changes(count) == {"buffers": -32}
    assert count.checkpoint["storage"]["ffn"]["bits"] == 4.5
    assert (320, 256) in [tensor.shape for tensor in count.tensors]
    assert "head is tied" in " ".join(count.notes)


def test_a_tokenizer_is_stepped_over_in_a_few_requests(tmp_path):
    def describe(writer):
        writer.add_token_list([f"token{n}" for n in range(30_000)])
        writer.add_token_types([1] * 30_000)
        writer.add_token_merges([f"to ken{n}" for n in range(30_000)])

    write_gguf(tmp_path / "a.gguf", llama_gguf(), describe)
    batches = []
    assert read_bytes(contents(tmp_path), batches=batches).inventory.total == TOTAL
    assert len(batches) <= 3


def test_gguf_says_how_many_experts_a_token_uses(tmp_path):
    def describe(writer):
        writer.add_expert_count(8)
        writer.add_expert_used_count(2)

    tensors = {
        "blk.0.ffn_up_exps.weight": ("F16", 8, 4, 4),
        "blk.0.ffn_gate_inp.weight": ("F32", 8, 4),
    }
    count = paramlens.count(write_gguf(tmp_path / "a.gguf", tensors, describe))
    assert (count.total, count.active, count.roles["router"]) == (160, 64, 32)


def test_an_unknown_gguf_type_is_counted_and_its_bytes_are_unknown(tmp_path):
    data = write_gguf(tmp_path / "a.gguf", {"output.weight": ("Q8_0", 3, 32)}).read_bytes()
    record = (3).to_bytes(8, "little")
    count = paramlens.Count(
        read_bytes({"a.gguf": data.replace(record + b"\x08", record + b"\xc8")})
    )
    assert count.checkpoint["storage"] == {
        "head": {"weights": 96, "bytes": None, "bits": None, "dtypes": ["type 200"]}
    }


def test_a_split_gguf_is_whole_or_says_that_it_is_partial(tmp_path):
    write_gguf(tmp_path / "a.gguf", llama_gguf(), split_max_tensors=8, small_first_shard=True)
    parts = sorted(tmp_path.iterdir())
    assert [paramlens.count(source).total for source in (tmp_path, *parts)] == [TOTAL] * 5

    renamed = paramlens.Count(read_bytes({"b.gguf": parts[1].read_bytes()}))
    assert renamed.checkpoint["missing"] == ["part 1 of 4", "part 3 of 4", "part 4 of 4"]
    parts[3].unlink()
    count = paramlens.count(parts[0])
    assert (count.checkpoint["missing"], count.active) == ([parts[3].name], None)
    assert "tied" not in " ".join(count.notes)
    with pytest.raises(paramlens.ModelError, match=r"partial.*a-00002-of-00004\.gguf"):
        read_bytes({parts[0].name: parts[0].read_bytes()})


@pytest.mark.parametrize(
    "other", ["consolidated.safetensors", "model.fp16.safetensors", "adapter_model.safetensors"]
)
def test_other_sets_of_weights_are_named_and_not_added(tmp_path, other):
    write_shards(tmp_path, llama(), config=CONFIG)
    write_safetensors(tmp_path / other, llama(layers=1))
    count = paramlens.count(tmp_path)
    assert count.stored == TOTAL
    assert other in count.notes[0]


def test_one_quantisation_is_chosen_and_never_the_projector(tmp_path):
    write_gguf(tmp_path / "mmproj-F16.gguf", {"v.blk.0.attn_q.weight": ("F16", 8, 8)}, arch="clip")
    for dtype in ("Q4_K", "Q8_0"):
        write_gguf(tmp_path / f"tiny-{dtype}.gguf", llama_gguf(dtype))
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    count = paramlens.count(tmp_path)
    assert count.stored == TOTAL + 32
    assert 'is "tiny-Q4_K.gguf", without "tiny-Q8_0.gguf" and "mmproj-F16.gguf"' in count.notes[0]
    assert paramlens.count(tmp_path / "mmproj-F16.gguf").roles["tower"] == 64


def test_an_adapter_is_not_its_base_model(tmp_path):
    lora = {"base_model.model.layers.0.self_attn.q_proj.lora_A.weight": ("F32", 8, 256)}
    path = write_safetensors(tmp_path / "adapter_model.safetensors", lora, CONFIG)
    assert paramlens.count(path).total == 2048
    assert paramlens.count(tmp_path).total == TOTAL


def test_a_strangers_config_in_the_same_folder_is_not_used(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    count = paramlens.count(write_gguf(tmp_path / "tiny.gguf", llama_gguf()))
    assert count.total == TOTAL
    assert "another model" in count.notes[0]


def test_a_dropped_folder_has_its_own_name_before_each_file(tmp_path):
    write_shards(tmp_path, llama(), config=CONFIG)
    files = {f"my model/{name}": data for name, data in contents(tmp_path).items()}
    files["my model/original/model.safetensors"] = header_of(llama(layers=1))
    files["my model/._model.safetensors"] = b"\0\5\26\7"
    model = read_bytes(files)
    assert (model.checkpoint.stored, model.has_config) == (TOTAL, True)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("model.safetensors", POINTER, "LFS pointer"),
        ("pytorch_model.bin", b"\x80\x02}q\0", "pickle"),
        ("model.safetensors.index.json", b'{"weight_map": {"a": "b.safetensors"}}', "missing"),
    ],
)
def test_a_folder_whose_weights_cannot_be_read_counts_by_its_config(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(paramlens.ModelError, match=cause):
        paramlens.count(tmp_path)
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    count = paramlens.count(tmp_path)
    assert (count.total, count.stored) == (TOTAL, None)
    assert cause in count.notes[0]


def test_a_file_is_known_by_its_content_whatever_it_is_called(tmp_path):
    assert paramlens.count(write_gguf(tmp_path / "sha256-0a1b", llama_gguf())).total == TOTAL
    assert paramlens.count(write_sparse(tmp_path / "weights.bin", llama())).total == TOTAL


def test_a_truncated_file_in_a_folder_is_said_beside_the_total(tmp_path):
    path = write_safetensors(tmp_path / "model.safetensors", llama(), CONFIG)
    path.write_bytes(path.read_bytes()[:5000])
    assert "its weights could not be read" in describe(load(tmp_path))

"""A folder is one model, and the same one on a disk, dropped on the page, and on the Hub."""

import json

import pytest

import paramlens
from paramlens.hosts.page import opening
from paramlens.hosts.terminal.main import main
from paramlens.sources.links import from_params, to_params
from paramlens.sources.locate import load
from tests.checkpoints.files import CONFIG, TOTAL, VOCAB, WIDTH, header_of, llama, write_gguf

from .fake_hub import Repo

TABLE = ("F16", VOCAB, WIDTH)
UNTIED = TOTAL + VOCAB * WIDTH
UNSTATED = {key: value for key, value in CONFIG.items() if key != "tie_word_embeddings"}
GEMMA = UNSTATED | {"model_type": "gemma", "architectures": ["GemmaForCausalLM"], "head_dim": 64}
PICKLE = b"\x80\x02}q\0"


def stored(tensors):
    header, size = header_of(tensors)
    return header.ljust(size, b"\0")


def vector(size, arch="llama"):
    """A GGUF file of that many parameters."""
    tensors = {"output_norm.weight": ("F32", size)}
    return lambda path: write_gguf(path, tensors, arch=arch)


def within(folder, files):
    return {f"{folder}/{name}": held for name, held in files.items()}


def adapter(extra, **config):
    lora = {"q_proj.lora_A.weight": ("F32", 4, WIDTH), "q_proj.lora_B.weight": ("F32", WIDTH, 4)}
    tensors = {f"base_model.model.{name}": kind for name, kind in (lora | extra).items()}
    return {
        "adapter_model.safetensors": stored(tensors),
        "adapter_config.json": {"peft_type": "LORA", "base_model_name_or_path": "org/base"}
        | config,
    }


MODEL = {"config.json": CONFIG, "model.safetensors": stored(llama())}
SMALLER = {
    "config.json": CONFIG | {"num_hidden_layers": 1},
    "model.safetensors": stored(llama(layers=1)),
}
WITH_HEAD = {"model.safetensors": stored(llama() | {"lm_head.weight": TABLE})}
DENSE = {"model.safetensors": stored({"linear.weight": ("F32", 8, WIDTH)}), "config.json": {}}
MODULES = {"modules.json": [{"path": path} for path in ("", "1_Pooling", "2_Dense", "3_Dense")]}
SIDE_FILES = ("mmproj-F16", "imatrix", "big-imatrix", "mtp-big", "eagle3-a", "dflash-a", "dspark-a")
FOLDERS = {
    **{
        f"{side} and {main}": ({f"{side}.gguf": vector(8), main: vector(64)}, 64, f"{side}.gguf")
        for side in SIDE_FILES
        for main in ("tiny.gguf", "quants/Q4/v2/new/tiny.gguf")
    },
    "a draft's folder": ({"MTP/a.gguf": vector(8), "Q4/a.gguf": vector(64)}, 64, '"MTP/"'),
    "a draft by content": ({"a.gguf": vector(8, "eagle3"), "b.gguf": vector(64)}, 64, "a.gguf"),
    "a model named MTP": ({"mmproj.gguf": vector(8), "x-MTP.gguf": vector(64)}, 64, "mmproj"),
    "a draft with a config": (within("draft", SMALLER) | within("x/y", MODEL), TOTAL, '"draft/"'),
    "a run": (
        within("checkpoint-1000", SMALLER) | within("checkpoint-2000", MODEL),
        TOTAL,
        'is "checkpoint-2000/model.safetensors", without "checkpoint-1000/"',
    ),
    "a finished run": (within("checkpoint-9", SMALLER) | within("final", MODEL), TOTAL, "point-9/"),
    "a pipeline": (
        within("text_encoder", SMALLER) | within("unet", MODEL) | within("vae", DENSE),
        TOTAL,
        'without "text_encoder/" and "vae/"',
    ),
    "a config that is no model's": ({"config.json": {}} | within("out", MODEL), TOTAL, ""),
    "modules": (
        MODEL | MODULES | within("2_Dense", DENSE) | within("3_Dense", DENSE),
        TOTAL + 2 * 8 * WIDTH,
        'modules in "2_Dense/" and "3_Dense/"',
    ),
    "a module that cannot be read": (
        MODEL | MODULES | {"2_Dense/pytorch_model.bin": PICKLE},
        TOTAL,
        'partial: we could not read "2_Dense/pytorch_model.bin"',
    ),
    "a module is not the model": (
        {"config.json": CONFIG, "pytorch_model.bin": PICKLE} | MODULES | within("2_Dense", DENSE),
        TOTAL,
        'without "2_Dense/"',
    ),
    "an adapter that trains the head": (
        adapter({"lm_head.weight": TABLE}, modules_to_save=["lm_head"]) | {"config.json": CONFIG},
        2048 + VOCAB * WIDTH,
        'an adapter, counted without its base model, "org/base".',
    ),
    "an adapted table": (
        adapter({"embed_tokens.base_layer.weight": TABLE}),
        2048 + VOCAB * WIDTH,
        "PEFT trains 2,048",
    ),
    "a resized table": (adapter({"lm_head.weight": TABLE}), 2048 + VOCAB * WIDTH, "trains 2,048"),
    "a merged adapter": (adapter({}) | MODEL, TOTAL, 'without "adapter_model.safetensors"'),
    "a tied head that is stored": (MODEL | WITH_HEAD, TOTAL, f"has {UNTIED:,} parameters"),
    "an unstated tie": (WITH_HEAD | {"config.json": GEMMA}, UNTIED, f"would have {TOTAL:,}"),
    "a tie that transformers 4 left out": (
        WITH_HEAD | {"config.json": GEMMA | {"transformers_version": "4.44.0"}},
        TOTAL,
        f"has {UNTIED:,} parameters",
    ),
}


def write(folder, files):
    for name, held in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if callable(held):
            held(path)
        else:
            path.write_bytes(held if isinstance(held, bytes) else json.dumps(held).encode())
    return {name: (folder / name).read_bytes() for name in files}


def dropped(files):
    steps, answers = opening._files(list(files)), None
    while True:
        try:
            asked = [(files[s["name"]], s) for s in steps.send(answers)["slices"]]
        except StopIteration as done:
            return from_params(to_params(done.value))
        answers = [{"body": data[s["start"] : s["end"]], "size": len(data)} for data, s in asked]


@pytest.mark.parametrize(("files", "total", "note"), FOLDERS.values(), ids=FOLDERS)
def test_the_disk_the_page_and_the_hub_choose_alike(hub, tmp_path, files, total, note):
    files = write(tmp_path / "draft", files)
    hub.repos["org/folder"] = Repo(files)
    count = paramlens.count(tmp_path / "draft")
    assert count.total == total
    assert note in " ".join(count.notes)
    assert paramlens.count("hf:org/folder").as_dict() == count.as_dict()
    assert paramlens.Count(dropped(within("draft", files))).as_dict() == count.as_dict()


def test_modules_are_added_where_the_files_cannot_be_listed(hub, tmp_path):
    hub.repos["org/folder"] = Repo(write(tmp_path, MODEL | MODULES | within("2_Dense", DENSE)))
    hub.interfere = lambda path: "/api/" in path and (404, {}, b"", 0)
    count = paramlens.count("hf:org/folder")
    assert (count.total, count.partial) == (TOTAL + 8 * WIDTH, False)


def test_an_adapter_is_known_as_one_and_its_weights_are_not_called_unread(tmp_path):
    write(tmp_path, adapter({}) | {"config.json": CONFIG})
    files = from_params(to_params(load(tmp_path))).opened
    assert (files.is_adapter, files.weights_unread, files.stored) == (True, False, 2048)
    (tmp_path / "adapter_config.json").unlink()
    assert not load(tmp_path).opened.weights_unread


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "base model"), ({"adapter_model.bin": PICKLE, "config.json": CONFIG}, "pickle")],
)
def test_an_adapter_that_cannot_be_read_is_not_counted_as_its_base(tmp_path, files, cause):
    write(tmp_path, files | {"adapter_config.json": {"peft_type": "LORA"}})
    with pytest.raises(paramlens.ModelError, match=cause):
        paramlens.count(tmp_path)


@pytest.mark.parametrize("command", ["count", "costs"])
def test_no_config_is_asked_for_when_one_of_an_unknown_type_is_there(tmp_path, capsys, command):
    write(tmp_path, WITH_HEAD | {"config.json": {"model_type": "novel"}})
    assert main([command, str(tmp_path)]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "config.json" not in printed.replace("not from config.json", "")
    assert "with no config" not in printed


def test_a_folder_that_links_to_itself_is_walked_once(tmp_path):
    write(tmp_path, MODEL)
    (tmp_path / "again").symlink_to(tmp_path)
    assert paramlens.count(tmp_path).notes == paramlens.count(CONFIG).notes

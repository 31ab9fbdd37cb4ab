"""Checkpoints that are dropped or picked."""

import json

import gguf
import pytest
from playwright.sync_api import expect

from paramlens.sources.links import from_params
from paramlens.sources.locate import load
from tests.checkpoints import torch_files
from tests.checkpoints.files import (
    CONFIG,
    TOTAL,
    llama,
    llama_gguf,
    write_gguf,
    write_safetensors,
    write_shards,
    write_sparse,
)
from tests.sources.test_pasted_text import BOOK, NANOTRON, PRINTED


def drop(page, *paths):
    """As the operating system does, since a script cannot put a folder in a transfer."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 99, "data": data})


def shown_contents(page):
    link = page.evaluate("Object.fromEntries(new URLSearchParams(location.hash.slice(1)))")
    link.pop("view", None)
    return from_params(link).checkpoint.contents


@pytest.mark.parametrize("from_disk", [False, True])
def test_a_dropped_folder_gives_what_the_terminal_does(visitor, page, dist, tmp_path, from_disk):
    folder = tmp_path / "my model"
    write_shards(folder, llama(), count=15, config=CONFIG)
    for n in range(120):  # A folder is listed a hundred names at a time.
        (folder / f"log-{n}.txt").touch()
    page.goto((dist / "paramlens.html").as_uri() if from_disk else visitor.site)
    drop(page, folder)
    visitor.sees_total(TOTAL)
    assert shown_contents(page) == load(folder).checkpoint.contents


@pytest.mark.full
def test_picked_files_and_folders_are_read_and_nothing_is_sent(visitor, page, tmp_path):
    visitor.open()
    requests = []
    page.on("request", lambda request: requests.append(request))
    shards = write_shards(tmp_path / "shards", llama(), config=CONFIG)
    visitor.locator("[type=file]").set_input_files(shards[:2])
    expect(visitor.locator(".figure")).to_contain_text("partial")
    expect(visitor.panel("checkpoint")).to_contain_text(shards[2].name)

    visitor.picker()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Pick a folder").click()
    chooser.value.set_files(tmp_path / "shards")
    visitor.sees_total(TOTAL)

    def tokens(writer):
        writer.add_token_list([f"token{n}" for n in range(30_000)])

    path = write_gguf(tmp_path / "be.gguf", llama_gguf(), tokens, endianess=gguf.GGUFEndian.BIG)
    drop(page, path)
    expect(visitor.locator(".figure")).to_contain_text("be.gguf")
    assert shown_contents(page) == load(path).checkpoint.contents
    assert all(r.method == "GET" and visitor.site[:20] in r.url for r in requests)


@pytest.mark.skipif("sys.platform == 'win32'", reason="the file would not be sparse")
@pytest.mark.full
def test_a_hundred_gigabytes_open(visitor, page, tmp_path):
    tensors = {"model.embed_tokens.weight": ("F16", 250_000, 200_000)}
    path = write_sparse(tmp_path / "large.safetensors", tensors)
    visitor.open()
    drop(page, path)
    visitor.sees_total(50_000_000_000)
    expect(visitor.panel("checkpoint")).to_contain_text("100.0 GB")
    path.unlink()


@pytest.mark.full
def test_a_header_of_several_megabytes_arrives_whole(visitor, page, tmp_path):
    tensors = {f"model.layers.{n}.mlp.up_proj.weight": ("F16", 2, 3) for n in range(50_000)}
    path = write_sparse(tmp_path / "many.safetensors", tensors)
    visitor.open()
    drop(page, path)
    visitor.sees_total(300_000)
    assert [row.copies for row in shown_contents(page).rows] == [50_000]


@pytest.mark.full
def test_a_bad_file_is_named_and_the_figure_stays(visitor, page, tmp_path):
    whole = write_safetensors(tmp_path / "model.safetensors", llama()).read_bytes()
    visitor.open("#model=gpt2-xl")
    for name, content, cause in [
        ("a.safetensors", whole[:9_000], "truncated"),
        ("b.gguf", b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        ("pytorch_model.bin", b"\x80\x02pickled", "torch.save"),
        ("c.safetensors", b"", "empty"),
        (
            "model.safetensors.index.json",
            json.dumps({"weight_map": {"a": "b"}}).encode(),
            "missing",
        ),
    ]:
        (tmp_path / name).write_bytes(content)
        drop(page, tmp_path / name)
        expect(visitor.alert).to_contain_text(cause)
        expect(visitor.alert).to_be_in_viewport()
    (tmp_path / "nothing").mkdir()
    drop(page, tmp_path / "nothing")
    expect(visitor.alert).to_contain_text("drop the files themselves")
    visitor.sees("gpt2-xl")


@pytest.mark.full
def test_a_file_is_taken_as_soon_as_it_reaches_an_element(visitor, page, tmp_path):
    path = write_safetensors(tmp_path / "model.safetensors", llama())
    visitor.open()
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind, y in (("dragEnter", 99), ("dragOver", 99), ("drop", 330)):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": y, "data": data})
    visitor.sees_total(TOTAL)


@pytest.mark.full
def test_a_training_checkpoint_and_pasted_text_are_read(visitor, page, tmp_path):
    visitor.open()
    (path := tmp_path / "ckpt.pt").write_bytes(torch_files.saved(torch_files.training_checkpoint()))
    drop(page, path)
    visitor.sees_total(torch_files.TOTAL)
    paste = """text => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    for text, total in ((BOOK, 406_212_608), (NANOTRON, 134_515_008), (PRINTED, 2512)):
        page.evaluate(paste, text)
        visitor.sees_total(total)
    expect(visitor.locator(".figure")).to_contain_text("as printed")

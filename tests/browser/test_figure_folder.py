"""`paramlens embed`: one figure as a folder, in someone else's page."""

import json
import struct

import pytest
from playwright.sync_api import expect

import paramlens
from paramlens.features.registry import VIEWS
from paramlens.hosts.terminal.main import main
from paramlens_site.output import write_site
from scripts.serving import files_in, serving

from .test_frame import assert_fills
from .visitor import Visitor


@pytest.fixture
def embed(capsys, tmp_path):
    def run(*words):
        assert main(["embed", *words, "--out", str(tmp_path / "my figure"), "--json"]) == 0
        written = json.loads(capsys.readouterr().out)
        assert sum(map(len, files_in(tmp_path / "my figure", "").values())) <= 6_000_000
        return written

    return run


def framed(page):
    return Visitor(page, "", page.frame_locator("iframe"))


@pytest.mark.full
def test_from_a_disk_it_fills_its_frame_counts_and_resets(embed, visitor, page, tmp_path):
    written = embed("gpt2", "--set", "layers=6")
    assert "Mozilla Public License" in (tmp_path / "my figure/licences.txt").read_text("utf-8")
    post = tmp_path / "post.html"
    post.write_text("<body style=margin:0>" + written["snippet"].partition("<script")[0], "utf-8")
    page.goto(post.as_uri())
    figure = framed(page)
    figure.sees("gpt2", layers=6)
    assert_fills(figure, (320, 480, 800))
    figure.sees_engine("idle")
    figure.field("tied").click()
    figure.slider("layers").press("ArrowRight")
    figure.slider("context").press("Home")
    figure.sees("gpt2", layers=7, tied=0, context=64)
    figure.sees_engine("ready")
    figure.locator("[data-reset]").click()
    figure.sees("gpt2", layers=6)


@pytest.mark.full
@pytest.mark.parametrize("view", [view for view in VIEWS if view not in ("bar", "checkpoint")])
def test_every_view_has_the_engine_that_it_needs(embed, visitor, page, tmp_path, view):
    words = ["--view", view, "--controls", "options,layers,width", "--base-url", "/a/b c"]
    written = embed("mixtral-8x7b", *words)
    sandboxed = written["snippet"].replace("<iframe", '<iframe sandbox="allow-scripts"')
    post = {"/post/index.html": f"<body style=margin:0>{sandboxed}".encode()}
    with serving(files_in(tmp_path / "my figure", "/a/b%20c/") | post) as blog:
        page.goto(f"{blog.address}/post/")
        figure = framed(page)
        figure.slider("layers").press("Home")
        figure.slider("layers").press("ArrowRight")
        figure.slider("width").press("End")
        figure.sees("mixtral-8x7b", layers=1, width=16_384)
        expect(figure.locator("[aria-busy=true]")).to_have_count(0)
        expect(figure.locator(".alert.failure")).to_have_count(0)
        page.wait_for_function("document.querySelector('iframe').style.height")


def test_a_figure_with_one_slider_has_no_runtime(embed, visitor, page, tmp_path):
    written = embed("gpt2", "--controls", "layers")
    assert written["files"] == ["index.html", "licences.txt", "resize.js"]
    (tmp_path / "post.html").write_text(written["snippet"], "utf-8")
    page.goto((tmp_path / "post.html").as_uri())
    figure = framed(page)
    figure.slider("layers").press("Home")
    figure.sees("gpt2", layers=0)
    figure.sees_engine("idle")


def test_it_replaces_its_own_files_and_no_others(embed, tmp_path, capsys):
    folder = tmp_path / "my figure"
    embed("gpt2", "--controls", "none")
    (folder / "notes.txt").write_text("mine")
    written = embed("gpt2-xl", "--controls", "none")
    assert str(paramlens.count("gpt2-xl").total) in (folder / "index.html").read_text("utf-8")
    assert {*files_in(folder, "")} == {*written["files"], "notes.txt", ".paramlens-figure.json"}

    write_site(tmp_path / "site", {"index.html": "A site", "posts/a.html": "A post"})
    before = files_in(tmp_path / "site", "")
    assert main(["embed", "gpt2", "--controls", "none", "--out", str(tmp_path / "site")]) == 2
    assert "index.html" in capsys.readouterr().err
    assert files_in(tmp_path / "site", "") == before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--controls", "slidres"], "sliders"),
        (["--controls", "experts"], "experts"),
        (["--view", "sweep", "--option", "key=colour"], "colour"),
        (["--base-url", "C:\\blog"], "--base-url"),
        (["--set", "heads=7"], "7"),
    ],
)
def test_a_mistake_is_refused_and_writes_nothing(words, cause, tmp_path, capsys):
    assert main(["embed", "gpt2", *words, "--out", str(tmp_path / "out")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


@pytest.mark.full
def test_a_checkpoint_is_counted_again_by_the_figures_engine(embed, visitor, page, tmp_path):
    folder, config = tmp_path / "model", {"model_type": "phi3", "num_hidden_layers": 2}
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))
    tensor = {"dtype": "F16", "shape": [3072], "data_offsets": [0, 6144]}
    header = json.dumps({"model.norm.weight": tensor}).encode()
    (folder / "model.safetensors").write_bytes(
        struct.pack("<Q", len(header)) + header + bytes(6144)
    )
    (tmp_path / "post.html").write_text(embed(str(folder))["snippet"], "utf-8")
    page.goto((tmp_path / "post.html").as_uri())
    figure = framed(page)
    figure.field("tied").click()
    figure.slider("layers").press("ArrowRight")
    figure.sees(folder, layers=3, tied=1)
    figure.sees_engine("ready")

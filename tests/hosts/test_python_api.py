"""Each Python function does what the command of its name does."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import paramlens
from paramlens.hosts.terminal.main import main
from paramlens.sources.links import from_params, parse_link

NOTEBOOK = Path(__file__).parents[2] / "examples/your-model.ipynb"


class Array:
    def __init__(self, *shape):
        self.shape = shape


OWN = {"embed": Array(500, 32), "<script>alert(1)</script>": Array(7, 9), "head": Array(32, 500)}


def printed(capsys, words):
    assert main(words.split()) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("compare gpt2 gpt2:tied=0", lambda: paramlens.compare("gpt2", "gpt2:tied=0")),
        (
            "sweep gpt2 layers --to 8 --set tied=0",
            lambda: paramlens.sweep("gpt2", "layers", end=8, tied=0),
        ),
        (
            "costs gpt2 --context 512 --set layers=3",
            lambda: paramlens.costs("gpt2", context=512, layers=3),
        ),
        ("design --budget 30M --set vocab=8k", lambda: paramlens.design(30_000_000, vocab="8k")),
        ("explain gpt2 137M", lambda: paramlens.explain("gpt2", "137M")),
    ],
)
def test_a_report_has_the_commands_json_and_text(capsys, words, call):
    report = call()
    assert json.loads(json.dumps(report)) == json.loads(printed(capsys, f"{words} --json"))
    assert f"{report!r}\n" == printed(capsys, words)
    assert getattr(report, key := next(iter(report))) is report[key]
    assert "<pre" in report._repr_html_()


def test_export_gives_the_commands_text(capsys):
    text = printed(capsys, "export gpt2 --format nanogpt --set layers=4")
    assert paramlens.export("gpt2", "nanogpt", layers=4) == text


def test_figure_returns_an_svg_and_writes_either_format(tmp_path):
    svg = paramlens.figure(OWN, tmp_path / "a.svg", view="picture", theme="dark")
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == svg._repr_svg_()
    paramlens.figure(OWN, tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("source", ["gpt2", OWN, {"model_type": "olmo2"}])
def test_a_link_opens_the_same_model(source):
    address = paramlens.link(source, "https://example.org/lens/#old")
    assert address.startswith("https://example.org/lens/#")
    assert (
        from_params(parse_link(address.partition("#")[2])).inventory.total
        == paramlens.count(source).total
    )


def test_the_link_command_finds_a_built_page(capsys, tmp_path, monkeypatch):
    from paramlens_site.preview.server import FIRST_PORT

    monkeypatch.chdir(tmp_path)
    words = "link gpt2 --set tied=0 --view sweep --option key=width"
    fragment = "#model=gpt2&tied=0&view=sweep&sweep.key=width\n"
    assert printed(capsys, words) == f"http://localhost:{FIRST_PORT}/{fragment}"
    (tmp_path / "dist").mkdir()
    for name in ("index.html", "paramlens.html"):
        (tmp_path / "dist" / name).touch()
    assert printed(capsys, words) == (tmp_path / "dist/index.html").resolve().as_uri() + fragment


def test_a_count_is_a_source():
    untied = paramlens.count("gpt2", tied=0)
    assert paramlens.compare("gpt2", untied).models[1]["total"] == untied.total
    assert paramlens.link(untied, "") == "#model=gpt2&tied=0"


@pytest.mark.parametrize(
    "call",
    [
        lambda: paramlens.compare("gpt2"),
        lambda: paramlens.design(5),
        lambda: paramlens.export("mixtral-8x7b", "nanogpt"),
        lambda: paramlens.figure("gpt2", "a.gif"),
        lambda: paramlens.figure("gpt2", view="costs"),
        lambda: paramlens.link("gpt2", view="sweep", options={"kee": "width"}),
    ],
)
def test_every_refusal_is_a_model_error(call):
    with pytest.raises(paramlens.ModelError):
        call()


@pytest.mark.parametrize("source", ["mixtral-8x7b", OWN])
def test_a_count_draws_itself_with_no_script_and_no_network(source):
    result = paramlens.count(source)
    html = result._repr_html_()
    assert html.count("<svg") == 2
    assert html.count(" · ") >= len(result.tensors)
    assert f"{result.total:,}" in html
    assert not re.search(r'<script|\bsrc=|href="(?!#)|url\((?!#)|@import', html)


def test_counting_imports_no_other_command():
    program = "import sys, paramlens; paramlens.count('gpt2'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "paramlens.model" in loaded
    assert ".command" not in loaded


@pytest.mark.full
def test_the_example_notebook_runs(tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path), startup_timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("text/html" in output.get("data", ()) for output in outputs) == 5
    assert (tmp_path / "my-gpt.png").exists()

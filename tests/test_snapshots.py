"""A few whole outputs, compared with the files in tests/snapshots/.

After an intended change, run this file with UPDATE_SNAPSHOTS=1 and review the diff.
"""

import os
import re
from pathlib import Path

import pytest

import paramlens
from paramlens.features.count.bar import bar_html
from paramlens.features.count.table import table_html
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.terminal.main import main
from paramlens.sources.locate import load
from paramlens.sources.presets import preset
from tests.checkpoints.files import CONFIG, VOCAB, WIDTH, llama, write_safetensors

SNAPSHOTS = Path(__file__).parent / "snapshots"
COMMANDS = {
    "count-gpt2.json": "count gpt2 --json",
    "count-gpt2.txt": "count gpt2 --tensors",
    "count-mixtral.txt": "count mixtral-8x7b",
    "count-t5.txt": "count t5-small",
    "count-nemotron.txt": "count nemotron-3-nano",
    "costs-gemma.json": "costs gemma-3-1b --json",
    "costs-deepseek.txt": "costs deepseek-v3",
    "compare.txt": "compare gpt2 gpt2:tied=0 llama-3-8b",
    "sweep-gpt2.txt": "sweep gpt2 layers",
    "explain-gpt2.txt": "explain gpt2 85M",
    "export-llama.json": "export llama-3-8b --format transformers --set layers=7",
    "export-nanogpt.txt": "export gpt2 --format nanogpt",
    "export-t5.csv": "export t5-small --format csv",
}
IMAGES = {
    "bar-gpt2.svg": "gpt2",
    "bar-mixtral-dark.svg": "mixtral-8x7b --theme dark",
    "picture-gpt2.svg": "gpt2 --view picture",
    "compare-tied.svg": "gpt2 --view compare --option switch=tied",
    "sweep-gpt2.svg": "gpt2 --view sweep",
}
# The overview is left out: every new preset would change it.
PANELS = {
    "compare.html": ("gpt2", "compare", {"models": "gpt2,mixtral-8x7b"}),
    "costs-gemma.html": ("gemma-3-1b", "costs", {}),
    "sweep-llama.html": ("llama-3-8b", "sweep", {"key": "layers", "as": "counts"}),
}
FIGURES = {
    "bar-gpt2.html": lambda: bar_html(preset("gpt2").inventory),
    "table-mixtral.html": lambda: table_html(preset("mixtral-8x7b").inventory),
    "notebook-gpt2.html": lambda: paramlens.count("gpt2")._repr_html_(),
}


def normalised(name, output):
    """Markup gets a line for each tag, and no more decimals than all platforms agree on."""
    if name.endswith((".html", ".svg")):
        output = re.sub(r">(?=<[^/])", ">\n", output)
        output = re.sub(r"(\d\.\d{3})\d+", r"\1", output)
    return "".join(f"{line.rstrip()}\n" for line in output.splitlines())


def check(name, output):
    path, actual = SNAPSHOTS / name, normalised(name, output)
    if os.environ.get("UPDATE_SNAPSHOTS") == "1":
        path.write_text(actual, encoding="utf-8", newline="\n")
    assert actual == path.read_text(encoding="utf-8"), "If intended, run with UPDATE_SNAPSHOTS=1"


@pytest.mark.parametrize("name", COMMANDS)
def test_commands(name, capsys):
    assert not main(COMMANDS[name].split())
    check(name, capsys.readouterr().out)


@pytest.mark.parametrize("name", IMAGES)
def test_images(name, tmp_path):
    assert not main(["figure", *IMAGES[name].split(), "--out", str(tmp_path / name)])
    check(name, (tmp_path / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", PANELS)
def test_panels(name):
    model, panel, options = PANELS[name]
    check(name, draw_panel(preset(model), Options(panel, options))["body"])


@pytest.mark.parametrize("name", FIGURES)
def test_figures(name):
    check(name, FIGURES[name]())


def test_checkpoint_panel(tmp_path):
    extra = {"lm_head.weight": ("F16", VOCAB, WIDTH), "rotary_emb.inv_freq": ("F32", 32)}
    path = write_safetensors(tmp_path / "model.safetensors", llama() | extra, CONFIG)
    check("checkpoint.html", draw_panel(load(str(path)), Options("checkpoint"))["body"])


def test_no_snapshot_is_left_over():
    expected = {*COMMANDS, *IMAGES, *PANELS, *FIGURES, "checkpoint.html"}
    assert {path.name for path in SNAPSHOTS.glob("[!.]*")} == expected

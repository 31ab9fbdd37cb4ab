"""`paramlens design`, and the panel's markup."""

import json
import re
import shlex

import pytest

from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.terminal.main import main
from paramlens.sources.links import from_params
from paramlens.sources.locate import load
from paramlens.sources.presets import entries, preset


@pytest.fixture
def run(capsys):
    def run(*arguments):
        return main(arguments), *capsys.readouterr()

    return run


def panel(model, **options):
    return draw_panel(model, Options("design", options))


def links(body):
    return re.findall(r'<a href="#([^"]+)" data-opens aria-current="(\w+)"', body)


@pytest.mark.parametrize("budget", ["1.5B", "1,500,000,000", "15e8"])
def test_count_agrees_with_each_candidate(run, budget):
    _, out, _ = run("design", "--budget", budget, "--like", "mixtral-8x7b", "--count", "active",
                    "--set", "vocab=128k", "--json")  # fmt: skip
    candidates = json.loads(out)["candidates"]
    assert len(candidates) >= 3
    for candidate in candidates:
        settings = [f"--set={key}={value}" for key, value in candidate["settings"].items()]
        counted = json.loads(run("count", "mixtral-8x7b", *settings, "--json")[1])
        assert counted["total"] == candidate["total"] > 1_500_000_000
        assert counted["active"] == candidate["active"] <= 1_500_000_000
        assert candidate["settings"]["vocab"] == 128_000


def test_printed_commands_can_be_pasted(run, tmp_path):
    path = tmp_path / "it's $HOME; a config.json"
    path.write_text(json.dumps(entries()["llama-3.2-1b"].config))
    _, out, _ = run("design", "--budget", "300M", "--like", str(path))
    commands = re.findall(r"paramlens (count .*)", out)
    totals = re.findall(r"([\d,]{9,}) parameters", out)
    assert len(commands) >= 3
    for command, total in zip(commands, totals, strict=True):
        assert f"{total} parameters in" in run(*shlex.split(command))[1]
    assert shlex.split(out.splitlines()[-1])[:3] == ["paramlens", "export", str(path)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--budget lots", "such as 150M"),
        ("--budget 0", "from 1 to"),
        ("--budget 1e99999", "from 1 to"),
        ("--budget 1M", "the token table alone is 1.61M"),
        ("--budget 1B --set experts=8", 'no setting "experts"'),
        ("--budget 1B --set layers=-1", "cannot be negative"),
    ],
)
def test_refusals(run, arguments, cause):
    code, out, error = run("design", *arguments.split())
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error


@pytest.mark.parametrize("options", [{}, {"like": "qwen3-30b-a3b", "budget": "1B", "tied": "1"}])
def test_loading_a_shape_marks_it_and_changes_nothing_else(options):
    before = links(panel(preset("gpt2"), vocab="128k", **options)["body"])
    assert len(before) >= 3
    for link, _ in before:
        loaded = from_params(dict(pair.split("=") for pair in link.split("&amp;")))
        after = links(panel(loaded, vocab="128k", **options)["body"])
        assert after == [(other, str(other == link).lower()) for other, _ in before]


def test_nothing_fitting_is_content_with_buttons_that_help():
    options = {"vocab": "262144", "tied": "0", "width": "768"}
    body = panel(preset("gpt2"), **options)["body"]
    assert "the two tables alone are 403M" in body
    buttons = re.findall(r'data-option="design\.(\w+)" data-value="([^"]*)"', body)
    assert len(buttons) == 3
    for key, value in buttons:
        assert links(panel(preset("gpt2"), **options | {key: value})["body"])


@pytest.mark.parametrize("key", ["budget", "count", "like", "vocab", "tied", "width", "norm"])
def test_a_bad_option_is_named_and_stays_text(key):
    drawn = panel(preset("gpt2"), **{key: '"><script>'})
    assert "<script>" in drawn["problem"]
    assert "<script>" not in drawn["controls"]


def test_a_pin_that_the_family_lacks_is_left_aside():
    assert panel(preset("vit-base"), vocab="128k", experts="8") == panel(preset("vit-base"))


def test_a_checkpoint_with_no_config_has_no_sizes_to_follow(run, tmp_path):
    tensor = {"dtype": "F32", "shape": [4, 2], "data_offsets": [0, 32]}
    header = json.dumps({"wte.weight": tensor}).encode()
    path = tmp_path / "model.safetensors"
    path.write_bytes(len(header).to_bytes(8, "little") + header + bytes(32))
    code, _, error = run("design", "--budget", "1B", "--like", str(path))
    assert code == 2
    assert "no config" in error
    assert panel(load(path))["body"] == panel(preset("gpt2"))["body"]

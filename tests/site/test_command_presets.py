"""A site's own presets in the commands that take a SOURCE."""

import json
import subprocess
import sys

import pytest

from paramlens.hosts.terminal.main import main
from paramlens.sources.presets import is_preset

from .test_site_mistakes import write

SETTINGS = """title = "T"
default_model = "mine"
[presets.mine]
title = "My own"
released = "2026-01"
like = "gpt2"
tied = false
[presets.t5-small]
released = "2026-01"
like = "gpt2"
[presets.namesake]
title = "GPT-2 small"
released = "2026-01"
like = "gpt2-medium"
"""
GPT2, MINE, T5 = 124_439_808, 163_037_184, 60_506_624


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    write(tmp_path, {"site/paramlens.toml": SETTINGS, "site/posts/broken.md": "No title."})
    monkeypatch.chdir(tmp_path / "site/posts")

    def run(*words):
        status = main([*words, "--json"])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else status, err

    return run


def total(run, *words):
    counted, err = run("count", *words)
    return counted["total"], err


def test_they_are_known_within_the_site_or_by_a_flag(run, tmp_path, monkeypatch):
    assert total(run, "mine") == total(run, "my own") == (MINE, "")
    assert f"{MINE:,}" in run("figure", "mine", "--out", "a.svg")[0]["alt"]
    compared, _ = run("compare", "gpt2", "mine:tied=1")
    assert [model["total"] for model in compared["models"]] == [GPT2, GPT2]
    listed = {model["name"]: model["total"] for model in run("models")[0]}
    assert (listed["mine"], listed["t5-small"]) == (MINE, T5)
    monkeypatch.chdir(tmp_path)
    assert run("count", "mine")[0] == 2
    assert total(run, "mine", "--site", "site")[0] == MINE
    assert not is_preset("mine")


def test_a_built_in_name_changes_only_when_asked_and_says_so(run):
    for name, built_in, own in (("t5-small", T5, GPT2), ("GPT-2 small", GPT2, 354_823_168)):
        counted, err = total(run, name)
        assert (counted, "is the built-in preset" in err, "--site .." in err) == (
            built_in,
            True,
            True,
        )
        counted, err = total(run, name, "--site", "..")
        assert (counted, f'"{name}" is this site\'s own preset' in err) == (own, True)


def test_a_broken_site_stops_only_a_command_that_asks_for_it(run, tmp_path):
    write(tmp_path, {"site/paramlens.toml": "title = T"})
    counted, err = total(run, "gpt2")
    assert (counted, "paramlens.toml:1: This is not valid TOML" in err) == (GPT2, True)
    for site, cause in (("..", "paramlens.toml:1: "), (".", "There is no paramlens.toml")):
        status, err = run("count", "gpt2", "--site", site)
        assert (status, err.count("\n"), cause in err) == (2, 1, True)


def test_a_built_in_preset_is_counted_without_the_sites_readers(run):
    script = (
        "import sys; from paramlens.hosts.terminal.main import main; main(['count', 'gpt2']);"
        "sys.exit('yaml' in sys.modules or 'paramlens_site.folder' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)

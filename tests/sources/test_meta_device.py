"""A type that we lack is built by transformers, if that is installed and knows it."""

import json
import subprocess
import sys

import pytest

import paramlens
from paramlens.hosts.terminal.main import main
from paramlens.model import blueprint, renamed
from paramlens.model.registry import find_family
from paramlens.sources import meta_device
from paramlens_site.runtime.core_modules import core_files
from tests.reference.record import RECORDED, read_lines

LACKED = ("arcee", "mellum", "albert", "bart")
SMALL = {"model_type": "arcee", "num_hidden_layers": 2}


@pytest.fixture
def lacking(monkeypatch):
    for module in (blueprint, renamed):
        monkeypatch.setattr(
            module, "find_family", lambda t: None if t in LACKED else find_family(t)
        )


def test_transformers_is_not_imported_for_a_type_that_it_lacks_too():
    code = """
import sys, paramlens
try:
    paramlens.count({"model_type": "acme"})
except paramlens.ModelError as error:
    print(error, {"torch", "transformers"} & sys.modules.keys())
"""
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert said.startswith('We cannot count the model type "acme"')
    assert said.endswith("set()\n")


def test_without_transformers_the_type_is_refused(lacking, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(paramlens.ModelError, match='cannot count the model type "arcee"'):
        paramlens.count(SMALL)


def test_it_stays_out_of_the_browser():
    assert "paramlens/sources/meta_device.py" not in core_files()


@pytest.mark.full
@pytest.mark.parametrize("model_type", LACKED)
def test_the_total_is_that_of_the_recording(lacking, model_type):
    for case in read_lines(RECORDED / f"{model_type}.jsonl")[:4]:
        assert paramlens.count(case["config"]).total == sum(case["roles"].values())


@pytest.mark.full
def test_the_terminal_says_so_and_runs_no_publishers_code(lacking, tmp_path, capsys):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    code = {
        "auto_map": {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"},
        "attn_implementation": "someone/kernel",
        "trust_remote_code": True,
    }
    (tmp_path / "config.json").write_text(json.dumps(SMALL | code))
    for source in (tmp_path, tmp_path / "config.json"):
        assert main(["count", str(source)]) == 0
        said = " ".join(capsys.readouterr().out.split())
        assert "This is ArceeForCausalLM, as transformers" in said
        assert "was not run" in said
    assert not (tmp_path / "ran").exists()


@pytest.mark.full
@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"architectures": ["AcmeForCausalLM"]}, "no class AcmeForCausalLM"),
        ({"architectures": ["pipeline"]}, "no class pipeline"),
        ({"hidden_size": "wide"}, "hidden_size"),
        ({"num_hidden_layers": 10**7}, "more modules than our limit"),
    ],
)
def test_what_it_cannot_build_is_refused_in_one_line(lacking, monkeypatch, keys, cause):
    monkeypatch.setattr(meta_device, "MOST_MODULES", 500)
    with pytest.raises(paramlens.ModelError, match=cause) as refusal:
        paramlens.count(SMALL | keys)
    assert "\n" not in str(refusal.value)

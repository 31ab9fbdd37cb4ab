"""Both routes to bytecode give a library that the runtime can start from."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from paramlens_site.cache import cached_folder, fingerprint
from paramlens_site.node import find_node
from paramlens_site.runtime.archives import zip_bytes
from paramlens_site.runtime.bytecode import compile_files, host_compiler
from paramlens_site.runtime.core_modules import core_files, imported_modules, starting_files
from paramlens_site.runtime.library import library_sources
from scripts import ROOT

BOOT = """
const [folder, stdLibURL] = process.argv.slice(1);
require(folder + "/pyodide.js").loadPyodide({ stdLibURL }).then((pyodide) =>
  console.log(pyodide.runPython("import paramlens; str(paramlens.count('gpt2').total)")));
"""


def find_python_313():
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for path in (shutil.which("python3.13"), *pyenv.glob("versions/3.13.*/bin/python")):
        # A pyenv shim is on PATH even where it will not run.
        if path and subprocess.run([path, "--version"], capture_output=True).returncode == 0:
            return path
    return None


def python_with_pyodide_build():
    if python := host_compiler():
        return python
    base = find_python_313() or pytest.skip("this route needs a Python 3.13")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (pin,) = (line for line in project["dependencies"] if line.startswith("pyodide-build"))
    python = "Scripts/python.exe" if os.name == "nt" else "bin/python"

    def install(folder):
        subprocess.run([base, "-m", "venv", folder], check=True)
        subprocess.run([folder / python, "-m", "pip", "install", "-q", pin], cwd=folder, check=True)

    return str(cached_folder(f"py313-{fingerprint(f'{base} {pin}'.encode())}", install) / python)


@pytest.mark.parametrize("route", ["pyodide-build", "node"])
def test_the_compiled_library_boots_and_counts(route, pyodide, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # Our build.py would shadow PyPA's build.
    python = python_with_pyodide_build() if route == "pyodide-build" else None
    standard, starting, _ = library_sources(pyodide, print)
    compiled = compile_files(standard | starting, pyodide, python)
    assert not [name for name in compiled if name.endswith(".py")]
    assert b"Every number that Paramlens shows" not in compiled["paramlens/inventory.pyc"]
    (tmp_path / "library.zip").write_bytes(zip_bytes(compiled))
    assert find_node().run("-e", BOOT, pyodide, tmp_path / "library.zip").strip() == b"124439808"


def test_imports_on_rare_paths_are_found():
    source = b"import a.b\ndef rarely():\n    from c import d\n    from . import e\n"
    assert imported_modules({"module.py": source, "data.json": b"{"}) == ["a.b", "c"]


def test_panels_are_not_part_of_start_up():
    starting = starting_files(core_files())
    assert {"paramlens/views/bar.py", "paramlens/architecture/blocks/mixers.py"} <= starting.keys()
    assert not [name for name in starting if "/panels/" in name or "/checkpoints/" in name]


def test_terminal_code_stays_out_of_the_browser():
    assert "paramlens/page/engine.py" in core_files()
    assert not [name for name in core_files() if "terminal" in name]

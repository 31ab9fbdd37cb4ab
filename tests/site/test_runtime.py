"""Both routes to bytecode give a library that the runtime can start from."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from paramlens_site.cache import cached_folder, fingerprint
from paramlens_site.runtime.archives import zip_bytes
from paramlens_site.runtime.bytecode import compile_files, host_compiler
from paramlens_site.runtime.core_modules import imported_modules
from paramlens_site.runtime.library import library_sources
from paramlens_site.runtime.slimming import slim_script, slim_wasm
from paramlens_site.runtime.under_node import run_guest
from scripts import ROOT

COUNT = """
from paramlens.sources.presets import preset
with open("total.txt", "w") as file:
    file.write(str(preset("gpt2").inventory.total))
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


@pytest.mark.parametrize(
    "route",
    ["pyodide-build", pytest.param("node", marks=() if host_compiler() else pytest.mark.full)],
)
def test_the_compiled_library_boots_and_counts(route, pyodide, tmp_path, monkeypatch):
    """Where the build itself takes the route under Node, every browser test covers that one."""
    monkeypatch.delenv("PYTHONPATH", raising=False)  # Our build.py would shadow PyPA's build.
    python = python_with_pyodide_build() if route == "pyodide-build" else None
    standard, starting, _ = library_sources(pyodide, print)
    compiled = compile_files(standard | starting, pyodide, python)
    assert not [name for name in compiled if name.endswith(".py")]
    assert b"Every number that Paramlens shows" not in compiled["paramlens/model/inventory.pyc"]
    (tmp_path / "python_stdlib.zip").write_bytes(zip_bytes(compiled))
    for name in ("pyodide.asm.js", "pyodide.asm.wasm"):
        shutil.copy(pyodide / name, tmp_path)
    (tmp_path / "count.py").write_text(COUNT)
    run_guest(tmp_path, str(tmp_path / "count.py"), tmp_path)
    assert (tmp_path / "total.txt").read_text() == "124439808"


def test_slimming_keeps_what_is_used_and_drops_the_rest(pyodide):
    stock = (pyodide / "pyodide.asm.wasm").read_bytes()
    script = slim_script((pyodide / "pyodide.asm.js").read_bytes(), b"python._PySet_New()")
    wasm = slim_wasm(stock, script)
    for content in (script, wasm):
        assert b"PySet_New" in content
        assert b"PySet_Discard" not in content
    assert b"PySet_Discard" in stock


def test_imports_on_rare_paths_are_found():
    source = b"import a.b\ndef rarely():\n    from c import d\n    from . import e\n"
    assert imported_modules({"module.py": source, "data.json": b"{"}) == ["a.b", "c"]
    assert imported_modules({"module.py": source}, at_the_top=True) == ["a.b"]

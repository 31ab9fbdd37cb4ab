"""`build.py catch-up`, in a copy of the project from which two families have been removed."""

import os
import shutil
import subprocess
import sys

import pytest

from scripts import ROOT

FITS, HAS_NEW_TENSORS = "seed_oss", "diffllama"


@pytest.mark.full
def test_it_declares_what_fits_and_leaves_nothing_of_the_rest(tmp_path):
    for folder in ("pycore", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    removed = [path for name in (FITS, HAS_NEW_TENSORS) for path in tmp_path.rglob(f"{name}.*")]
    for path in removed:
        path.unlink()
    rows = tmp_path / "tests/reference/rows/declared.py"
    rows.write_text(rows.read_text().replace(f'declared_row("{FITS}")\n', ""))

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "pycore")}
        command = [sys.executable, "-m", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    report = python("tests.reference.catch_up", FITS, HAS_NEW_TENSORS)
    assert f"- {FITS}: declared" in report
    assert f"- {HAS_NEW_TENSORS}: by hand: the nearest" in report
    assert "differs in attention" in report
    assert all(path.exists() == (path.stem == FITS) for path in removed)
    assert f'declared_row("{FITS}")' in rows.read_text()
    tests = ("tests/core/test_families.py", "tests/features/test_costs_reference.py")
    python("pytest", "-m", "not full", "-k", FITS, *tests)

#!/usr/bin/env python3
"""Build the site into dist/. Needs only Python: everything else is installed into .venv/."""

import argparse
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
TASKS = {
    "test": ("scripts.check", "run the linters, type checkers and tests"),
    "bench": ("benchmarks.run", "measure size and speed against stock Pyodide and transformers"),
    "screenshots": ("scripts.screenshots", "photograph the pages, and renew the README's picture"),
    "record": ("tests.reference.record", "record reference counts and costs from transformers"),
    "catch-up": ("tests.reference.catch_up", "report the types we lack; declare those that fit"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    tasks = parser.add_subparsers(dest="task", metavar="TASK", help="after building:")
    parsers = {name: tasks.add_parser(name, help=text) for name, (_, text) in TASKS.items()}
    parsers["test"].add_argument("--full", action="store_true", help="add the heavy checks")
    parsers["record"].add_argument("types", nargs="*", metavar="MODEL_TYPE", help="only these")
    parsers["catch-up"].add_argument("types", nargs="*", metavar="MODEL_TYPE", help="only these")
    parsers["catch-up"].add_argument("--dry-run", action="store_true", help="keep no files")
    parsers["bench"].add_argument("names", nargs="*", metavar="NAME", help="only these")
    parsers["screenshots"].add_argument("views", nargs="*", metavar="VIEW", help="only these")
    args = parser.parse_args()
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Paramlens needs Python 3.11 or later; this is " + sys.version.split()[0])

    extras = {"test"} if args.task else set()
    if args.task in ("record", "catch-up", "bench") or getattr(args, "full", False):
        extras.add("reference")
    install(extras)
    # pip compiles what it installs, but not an editable project; the command starts faster so.
    python("-m", "compileall", "-q", "pycore")
    status = python("-m", "paramlens", "build", "--out", "dist")
    if status or not args.task:
        return status
    return python("-m", TASKS[args.task][0], *sys.argv[2:])


def install(extras: "set[str]") -> None:
    """Make .venv hold the project with these extras, unless it already does."""
    stamp = VENV / "installed.txt"
    project = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    installed = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if project not in installed:
        installed = []
        print("· Making a Python environment in .venv", flush=True)
        if subprocess.run([sys.executable, "-m", "venv", str(VENV)]).returncode:
            sys.exit("Could not make .venv. On Debian and Ubuntu: sudo apt install python3-venv")
    elif extras <= set(installed):
        return
    target = f".[{','.join(sorted(extras))}]" if extras else "."
    print(f"· Installing Python packages (pip install -e {target})", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-q", "-e", target]
    done = subprocess.run(pip, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(
            done.stderr + "\npip failed. The first build needs a connection; later ones don't."
        )
    stamp.write_text("\n".join(sorted({project, *installed, *extras})))


def python(*arguments: str) -> int:
    return subprocess.run([str(PYTHON), *arguments], cwd=ROOT).returncode


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)

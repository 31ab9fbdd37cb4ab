"""Run the linters, the type checkers and the tests. All run, and the summary names what failed."""

import os
import shutil
import subprocess
import sys

from paramlens_site.errors import BuildError
from paramlens_site.node import find_node

from . import ROOT
from .chromium import SETTING, ensure_chromium
from .npm_tools import install_npm_tools
from .system_tools import from_conda_forge

WORKER = "site_src/paramlens_site/static/service-worker"


def main(full: bool) -> int:
    try:
        node = find_node()
        install_npm_tools()
    except BuildError as error:
        sys.exit(str(error))
    environment = {**os.environ, **node.environment(), SETTING: ensure_chromium()}
    python = [sys.executable, "-m"]
    biome = [node.executable, "node_modules/@biomejs/biome/bin/biome"]
    checks = {
        "ruff check": [*python, "ruff", "check"],
        "ruff format": [*python, "ruff", "format", "--check"],
        "mypy --strict": [*python, "mypy"],
        "biome": [*biome, "check", "--error-on-warnings"],
        "tsc --checkJs": [node.executable, "node_modules/typescript/bin/tsc"],
        "tsc, service worker": [node.executable, "node_modules/typescript/bin/tsc", "-p", WORKER],
    }
    if actionlint := shutil.which("actionlint") or (install_actionlint() if full else None):
        checks["actionlint"] = [actionlint, *map(str, ROOT.glob(".github/workflows/*.yml"))]
    in_parallel = ["--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]
    checks["pytest"] = [
        *python,
        "pytest",
        "-q",
        *in_parallel,
        *([] if full else ["-m", "not full"]),
    ]

    failed = []
    for name, command in checks.items():
        print(f"· {name}", flush=True)
        if subprocess.run(command, cwd=ROOT, env=environment).returncode:
            failed.append(name)
    print(f"Failed: {', '.join(failed)}" if failed else f"All {len(checks)} checks passed.")
    return 1 if failed else 0


def install_actionlint() -> str:
    return from_conda_forge("actionlint") or sys.exit(
        "--full needs actionlint on PATH, or micromamba to install it from conda-forge."
    )


if __name__ == "__main__":
    sys.exit(main(full="--full" in sys.argv[1:]))

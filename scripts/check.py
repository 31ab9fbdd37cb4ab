"""Run the linters, the type checkers and the tests. All run, and the summary names what failed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from paramlens_site.cache import cached_folder, fingerprint
from paramlens_site.errors import BuildError
from paramlens_site.node import find_node

from . import ROOT
from .chromium import SETTING, ensure_chromium

WORKER = "site_src/paramlens_site/static/service-worker"


def main(full: bool) -> int:
    try:
        node = find_node()
        install_javascript_checkers()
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


def install_javascript_checkers() -> None:
    stamp = (
        ROOT / "node_modules" / f".lock-{fingerprint((ROOT / 'package-lock.json').read_bytes())}"
    )
    if not stamp.exists():
        print("· Installing the JavaScript checkers with npm", flush=True)
        find_node().npm("ci", "--ignore-scripts", "--no-audit", "--include=dev", cwd=ROOT)
        stamp.touch()


def install_actionlint() -> str:
    conda = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if not conda:
        sys.exit("--full needs actionlint on PATH, or micromamba to install it from conda-forge.")
    create = [
        conda,
        "create",
        "-qy",
        "--override-channels",
        "-c",
        "conda-forge",
        "actionlint",
        "-p",
    ]

    def install(folder: Path) -> None:
        print("· Installing actionlint from conda-forge", flush=True)
        subprocess.run([*create, folder / "env"], check=True)

    return str(cached_folder("actionlint", install) / "env/bin/actionlint")


if __name__ == "__main__":
    sys.exit(main(full="--full" in sys.argv[1:]))

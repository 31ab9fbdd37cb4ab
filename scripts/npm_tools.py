"""The npm packages that the checks use, as package-lock.json pins them."""

from pathlib import Path

from paramlens_site.cache import fingerprint
from paramlens_site.node import find_node

from . import ROOT

MODULES = ROOT / "node_modules"


def install_npm_tools() -> None:
    stamp = MODULES / f".lock-{fingerprint((ROOT / 'package-lock.json').read_bytes())}"
    if not stamp.exists():
        print("· Installing the JavaScript checkers with npm", flush=True)
        find_node().npm("ci", "--ignore-scripts", "--no-audit", "--include=dev", cwd=ROOT)
        stamp.touch()


def npm_file(path: str) -> Path:
    """For a test that is run on its own, before `build.py test` has installed anything."""
    if not (MODULES / path).exists():
        install_npm_tools()
    return MODULES / path

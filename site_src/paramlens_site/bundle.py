"""The page's own JavaScript and CSS, each joined into one small text."""

from pathlib import Path

from .cache import cached_bytes, code_version
from .node import find_node

STATIC = Path(__file__).parent / "static"
BROWSERS = "chrome111,firefox115,safari16.4"


def bundle(packages: Path, entry: str) -> str:
    """Scripts come out classic, since a file:// page cannot import modules."""
    options = ["--bundle", "--minify", f"--target={BROWSERS}", "--charset=utf8"]

    def run() -> bytes:
        return find_node().run(packages / "esbuild/bin/esbuild", entry, *options, cwd=STATIC)

    return cached_bytes(run, "bundle", code_version(), entry).decode().strip()

"""The pinned npm packages. They come through npm, so the user's registry settings apply."""

import hashlib
import platform
import shutil
from pathlib import Path

from .cache import cached_folder, fingerprint
from .errors import BuildError, Progress
from .node import find_node

MANIFESTS = Path(__file__).parent / "npm"
RUNTIME_PYTHON = (3, 13)
# npm checks the download against the lock file. These pin the files that the build rewrites.
RUNTIME_SHA256 = {
    "pyodide.js": "7f832a350240263d9946a9c3c877f7bcdab6c37d6dc65f72cd3be5905dca62dd",
    "pyodide.mjs": "510ca14305230018f50c40fb81be673afd68080e70ce7733fcce6600dd6a1714",
    "pyodide.asm.js": "356c42f69e1695397e9d8670bd3c2e678248cde76e18bdae1731e848537b47d7",
    "pyodide.asm.wasm": "54309a5a2cfd757b1f0fdbc9093c92503f7b341500110329d932487183912718",
    "pyodide-lock.json": "14d2c2dba101277999e17135e653d8f15389ad1437f53eae213bf0c3cdff723d",
    "python_stdlib.zip": "831fd1e535084b972f87c6a35275de3d236efd5166f5e77ce89497710635e73c",
}


def fetch_packages(progress: Progress) -> Path:
    """A node_modules folder that holds Pyodide, DOMPurify and esbuild."""

    def install(folder: Path) -> None:
        node = find_node()
        progress("Fetching the Pyodide runtime with npm (once; it is cached)")
        for name in ("package.json", "package-lock.json"):
            shutil.copy(MANIFESTS / name, folder)
        try:
            node.npm("ci", "--ignore-scripts", "--no-audit", "--fetch-retries=1", cwd=folder)
        except BuildError as error:
            raise BuildError(
                "The first build needs a connection to fetch Pyodide, and so does one that "
                f"finds it damaged in the cache. {error}"
            ) from None
        for name, expected in RUNTIME_SHA256.items():
            file = folder / "node_modules/pyodide" / name
            if not file.is_file() or hashlib.sha256(file.read_bytes()).hexdigest() != expected:
                raise BuildError(f"The {name} that npm fetched is not Pyodide's pinned file.")

    lock = (MANIFESTS / "package-lock.json").read_bytes()
    machine = f"{platform.system()} {platform.machine()}".encode()  # esbuild is a native program.
    return cached_folder(f"npm-{fingerprint(lock, machine)}", install) / "node_modules"

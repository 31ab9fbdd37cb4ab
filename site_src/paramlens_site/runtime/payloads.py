"""The engine as classic scripts that hold base64 of gzip.

A file:// page or a sandboxed frame can neither fetch nor import its neighbours, but it can load
a script. Every host gets the engine this way, so there is one start-up path to keep working.
"""

import base64
import gzip
import json
from pathlib import Path

from ..bundle import bundle
from ..cache import cached_folder, fingerprint
from ..errors import Progress
from .library import library_zips


def payload_scripts(packages: Path, progress: Progress) -> dict[str, str]:
    """Each payload's name, as static/js/prepared.js asks for it, and its script."""
    pyodide = packages / "pyodide"
    contents = {
        "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        **library_zips(pyodide, progress),
        "worker": _worker_source(pyodide, bundle(packages, "js/worker.js")),
    }
    return {
        name: f'(self.paramlensPayloads||={{}}).{name}="{_packed(name, content, progress)}"'
        for name, content in contents.items()
    }


def _worker_source(pyodide: Path, worker: str) -> bytes:
    # The runtime insists on a lock file, but we install none of the packages that it lists.
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    return b"\n;".join(
        [
            (pyodide / "pyodide.asm.js").read_bytes(),
            (pyodide / "pyodide.js").read_bytes().replace(b"//# sourceMappingURL=", b"// "),
            f"self.pyodideLock={json.dumps(lock)}".encode(),
            worker.encode(),
        ]
    )


def _packed(name: str, content: bytes, progress: Progress) -> str:
    def compress(folder: Path) -> None:
        progress(f"Compressing the engine's {name}")
        (folder / "content.gz").write_bytes(gzip.compress(content, mtime=0))

    packed = cached_folder(f"gzip-{fingerprint(content)}", compress) / "content.gz"
    return base64.b64encode(packed.read_bytes()).decode()
